#include "support/team.h"

#include <algorithm>
#include <chrono>
#include <condition_variable>
#include <exception>
#include <mutex>
#include <thread>
#include <utility>
#include <vector>

namespace acebound {
namespace {

constexpr std::chrono::milliseconds poll_spacing{50};

class Team;

/// One call's tasks. The team's mutex guards what changes.
struct Job {
  Team* team = nullptr;
  const Job* parent = nullptr;  ///< the job whose task made this one
  const std::function<void(std::size_t)>* task = nullptr;
  const std::function<void()>* poll = nullptr;
  std::size_t count = 0;
  std::size_t next = 0;
  std::size_t running = 0;
  std::size_t failed_index = 0;
  std::exception_ptr failure;

  [[nodiscard]] bool is_within(const Job* other) const {
    const Job* job = this;
    while (job != nullptr && job != other) {
      job = job->parent;
    }
    return job == other;
  }
};

const Job*& current_job() {
  thread_local const Job* job = nullptr;
  return job;
}

class Team {
 public:
  explicit Team(int threads) : most_helpers_(static_cast<std::size_t>(threads) - 1) {}
  Team(const Team&) = delete;
  Team(Team&&) = delete;
  Team& operator=(const Team&) = delete;
  Team& operator=(Team&&) = delete;

  ~Team() {
    const std::scoped_lock lock(mutex_);
    is_over_ = true;
    changed_.notify_all();
  }

  void run(Job& job) {
    std::unique_lock lock(mutex_);
    helpers_.reserve(most_helpers_);
    jobs_.push_back(&job);
    hire(job.count - 1);
    changed_.notify_all();
    while (job.next < job.count || job.running > 0) {
      // The caller may hold a lock, so it takes on only work that its own job waits for.
      if (Job* open = job.next < job.count ? &job : open_job(&job)) {
        take_task(*open, lock);
      } else if (changed_.wait_for(lock, poll_spacing) == std::cv_status::timeout) {
        attempt(job, job.count, lock);
      }
    }
    std::erase(jobs_, &job);
  }

 private:
  void hire(std::size_t wanted) {
    try {
      for (; idle_ < wanted && helpers_.size() < most_helpers_; ++idle_) {
        helpers_.emplace_back([this] { serve(); });
      }
    } catch (const std::exception&) {  // NOLINT(bugprone-empty-catch): fewer threads do the work
    }
  }

  void serve() {
    std::unique_lock lock(mutex_);
    while (!is_over_) {
      if (Job* open = open_job(nullptr)) {
        --idle_;
        take_task(*open, lock);
        ++idle_;
      } else {
        changed_.wait(lock);
      }
    }
  }

  /// The oldest job with a task left, since its tasks are the largest.
  [[nodiscard]] Job* open_job(const Job* within) const {
    const auto found = std::ranges::find_if(
        jobs_, [&](const Job* job) { return job->next < job->count && job->is_within(within); });
    return found == jobs_.end() ? nullptr : *found;
  }

  void take_task(Job& job, std::unique_lock<std::mutex>& lock) {
    ++job.running;
    attempt(job, job.next++, lock);
    if (--job.running == 0) {
      changed_.notify_all();
    }
  }

  /// Runs one task outside the lock, or only polls if `index` is past the last.
  static void attempt(Job& job, std::size_t index, std::unique_lock<std::mutex>& lock) {
    lock.unlock();
    const Job* outer = std::exchange(current_job(), &job);
    std::exception_ptr failure;
    try {
      (*job.poll)();
      if (index < job.count) {
        (*job.task)(index);
      }
    } catch (...) {
      failure = std::current_exception();
    }
    current_job() = outer;
    lock.lock();
    if (failure) {
      job.next = job.count;
      if (!job.failure || index < job.failed_index) {
        job.failed_index = index;
        job.failure = failure;
      }
    }
  }

  std::size_t most_helpers_;
  std::mutex mutex_;
  std::condition_variable changed_;
  std::vector<Job*> jobs_;
  std::size_t idle_ = 0;
  bool is_over_ = false;
  std::vector<std::jthread> helpers_;  ///< last, so that they are joined first
};

}  // namespace

void run_on_team(int threads, std::size_t count, const std::function<void(std::size_t)>& task,
                 const std::function<void()>& poll) {
  Team own(threads);
  Job job;
  job.parent = current_job();
  job.team = job.parent != nullptr ? job.parent->team : &own;
  job.task = &task;
  job.poll = &poll;
  job.count = count;
  job.team->run(job);
  if (job.failure) {
    std::rethrow_exception(job.failure);
  }
}

}  // namespace acebound
