// Replaces the process's allocator, so that a test can make any one allocation fail.
#include <atomic>
#include <cstddef>
#include <cstdlib>
#include <new>

namespace {

std::atomic<std::size_t> allocations = 0;
std::atomic<std::size_t> failing = 0;

}  // namespace

/// Makes the allocation with this number fail, counting from 1 as of now; 0 for none. Returns how
/// many there were since the last call.
extern "C" std::size_t fail_allocation(std::size_t number) {
  failing = number;
  return allocations.exchange(0);
}

void* operator new(std::size_t size) {
  void* memory = ++allocations == failing ? nullptr : std::malloc(size + (size == 0 ? 1 : 0));
  if (memory == nullptr) {
    throw std::bad_alloc();
  }
  return memory;
}

void* operator new(std::size_t size, const std::nothrow_t& /*unused*/) noexcept {
  return std::malloc(size + (size == 0 ? 1 : 0));
}

void* operator new[](std::size_t size) { return operator new(size); }
void operator delete(void* memory) noexcept { std::free(memory); }
void operator delete[](void* memory) noexcept { std::free(memory); }
void operator delete(void* memory, std::size_t /*size*/) noexcept { std::free(memory); }
void operator delete[](void* memory, std::size_t /*size*/) noexcept { std::free(memory); }

/// Clp is not exception-safe, so the library abandons a model in which an allocation failed.
extern "C" const char* __lsan_default_suppressions() {
  return "leak:libClp\nleak:libCoinUtils\nleak:LinearProgram::LinearProgram\n";
}
