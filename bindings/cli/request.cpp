#include "request.h"

#include <CLI/CLI.hpp>
#include <algorithm>
#include <cstdint>
#include <functional>
#include <stdexcept>
#include <utility>
#include <vector>

namespace cli {
namespace {

/// The words for one of the library's enumerations, with their codes.
using Choices = std::vector<std::pair<std::string, std::int32_t>>;

std::string spell(const Choices& choices) {
  std::string words;
  for (const auto& [word, code] : choices) {
    words += (words.empty() ? "" : "|") + word;
  }
  return words;
}

std::int32_t choose(const Choices& choices, const std::string& word) {
  const auto found = std::ranges::find(choices, word, &Choices::value_type::first);
  if (found == choices.end()) {
    throw CLI::ValidationError("'" + word + "' is not one of " + spell(choices));
  }
  return found->second;
}

/// Splits at commas; a backslash before a comma keeps it.
std::vector<std::string> split_list(const std::string& text) {
  std::vector<std::string> items(1);
  for (const char letter : text) {
    if (letter != ',') {
      items.back() += letter;
    } else if (items.back().ends_with('\\')) {
      items.back().back() = ',';
    } else {
      items.emplace_back();
    }
  }
  return items;
}

void accept(acebound_status status) {
  if (status != ACEBOUND_OK) {
    throw CLI::ValidationError(acebound_last_error());
  }
}

/// Declares flags that hand their values straight to the library's setters.
class Flags {
 public:
  Flags(CLI::App& app, std::string group) : app_(&app), group_(std::move(group)) {}

  CLI::Option* each(const char* name, const std::string& value_name, const std::string& help,
                    const std::function<void(const std::string&)>& use) {
    const auto use_all = [use](const CLI::results_t& values) {
      std::ranges::for_each(values, use);
      return true;
    };
    return app_->add_option(name, use_all, help)->type_name(value_name)->group(group_);
  }

  template <typename Handle>
  CLI::Option* text(const char* name, const char* value_name, const char* help, Handle* handle,
                    acebound_status (*set)(Handle*, const char*)) {
    return each(name, value_name, help,
                [=](const std::string& value) { accept(set(handle, value.c_str())); });
  }

  template <typename Handle, typename Number>
  void number(const char* name, const char* value_name, const char* help, Handle* handle,
              acebound_status (*set)(Handle*, Number)) {
    app_->add_option_function<Number>(
            name, [=](Number value) { accept(set(handle, value)); }, help)
        ->type_name(value_name)
        ->group(group_);
  }

  template <typename Handle>
  void choice(const char* name, const Choices& choices, const char* help, Handle* handle,
              acebound_status (*set)(Handle*, std::int32_t)) {
    each(name, spell(choices), help,
         [=](const std::string& word) { accept(set(handle, choose(choices, word))); });
  }

 private:
  CLI::App* app_;
  std::string group_;
};

void declare_question(Flags flags, acebound_options* options, acebound_query* query) {
  flags.text("--treatment", "NAME", "The treatment (default: the graph's [exposure])", options,
             acebound_options_set_treatment);
  flags.text("--outcome", "NAME", "The outcome (default: the graph's [outcome])", options,
             acebound_options_set_outcome);
  flags.text("--from", "VALUE", "The treatment value to compare against", query,
             acebound_query_set_from_label);
  const auto add_values = [query](const std::string& list) {
    for (const std::string& value : split_list(list)) {
      accept(acebound_query_add_to_label(query, value.c_str()));
    }
  };
  flags.each("--to", "VALUE,...", "Treatment values; a binary treatment needs none", add_values)
      ->take_all();
  flags.choice("--query",
               {{"ace", ACEBOUND_ESTIMAND_ACE},
                {"mean", ACEBOUND_ESTIMAND_MEAN},
                {"att", ACEBOUND_ESTIMAND_ATT},
                {"ratio", ACEBOUND_ESTIMAND_RATIO},
                {"late", ACEBOUND_ESTIMAND_LATE}},
               "The quantity to bound (default: ace)", query, acebound_query_set_estimand);
  flags
      .text("--assume", "TEXT", "An assumption, such as 'range(Y, 0, 1)'; repeatable", options,
            acebound_options_add_assumption)
      ->take_all();
  flags.text("--where", "CONDITION", "A subgroup, such as 'age >= 50'", query,
             acebound_query_set_where);
  flags.number("--level", "P", "The confidence level (default: 0.95)", query,
               acebound_query_set_level);
}

void declare_data(Flags flags, acebound_options* options) {
  const Choices types = {{"categorical", ACEBOUND_TYPE_CATEGORICAL},
                         {"ordinal", ACEBOUND_TYPE_ORDINAL},
                         {"continuous", ACEBOUND_TYPE_CONTINUOUS}};
  const auto set_type = [=](const std::string& pair) {
    const std::size_t cut = pair.rfind('=');
    if (cut == std::string::npos) {
      throw CLI::ValidationError("write --type NAME=" + spell(types));
    }
    accept(acebound_options_set_type(options, pair.substr(0, cut).c_str(),
                                     choose(types, pair.substr(cut + 1))));
  };
  flags.each("--type", "NAME=" + spell(types), "Overrides a type; repeatable", set_type)
      ->take_all();
  flags.text("--outcome-level", "LEVEL", "The outcome's level that counts as 1", options,
             acebound_options_set_outcome_level);
  flags.text("--counts", "COLUMN", "How many observations each row stands for", options,
             acebound_options_set_counts);
  flags.text("--weights", "COLUMN", "Sampling weights", options, acebound_options_set_weights);
  flags.text("--cluster", "COLUMN", "Cluster identifiers", options, acebound_options_set_cluster);
  flags.choice("--missing", {{"bound", ACEBOUND_MISSING_BOUND}, {"drop", ACEBOUND_MISSING_DROP}},
               "Bound missing outcomes (default), or drop incomplete rows", options,
               acebound_options_set_missing);
}

void declare_computation(Flags flags, acebound_options* options) {
  flags.choice(
      "--method", {{"auto", ACEBOUND_METHOD_AUTO}, {"adversarial", ACEBOUND_METHOD_ADVERSARIAL}},
      "The best route (default), or the search alone", options, acebound_options_set_method);
  flags.choice("--noise",
               {{"cause", ACEBOUND_NOISE_CAUSE}, {"component", ACEBOUND_NOISE_COMPONENT}},
               "One noise for each hidden cause (default), or each c-component", options,
               acebound_options_set_noise);
  flags.number("--seed", "N", "Seeds every random choice (default: 1)", options,
               acebound_options_set_seed);
  flags.number("--threads", "N", "The most threads (default: one for each usable processor)",
               options, acebound_options_set_threads);
  flags.number("--max-steps", "N", "The most steps of one search (default: 400)", options,
               acebound_options_set_max_steps);
  flags.number("--network-size", "FACTOR", "Scales the search's networks and grids (default: 1)",
               options, acebound_options_set_network_size);
  flags.choice("--device", {{"cpu", ACEBOUND_DEVICE_CPU}, {"cuda", ACEBOUND_DEVICE_CUDA}},
               "Where the search's networks run (default: cpu)", options,
               acebound_options_set_device);
  flags.number("--time-limit", "SECONDS", "The time for one exact answer (default: 10)", options,
               acebound_options_set_time_limit);
}

void declare_studies(CLI::App& app, acebound_query* query) {
  const char* group = "Further studies";
  app.add_flag_callback(
         "--baselines", [query] { accept(acebound_query_set_baselines(query, 1)); },
         "Add conventional point estimates")
      ->group(group);
  CLI::Option* values =
      app.add_option("--sensitivity-values", "The numbers to try (default: a grid)")
          ->type_name("NUMBER,...")
          ->delimiter(',')
          ->take_all()
          ->group(group);
  const auto set_curve = [=](const std::string& assumption) {
    const auto numbers =
        values->empty() ? std::vector<double>() : values->as<std::vector<double>>();
    accept(
        acebound_query_set_sensitivity(query, assumption.c_str(), numbers.data(), numbers.size()));
  };
  Flags flags(app, group);
  values->needs(flags.each("--sensitivity", "TEXT",
                           "Vary the number in 'confounding(X)' or 'slope(X -> Y)'", set_curve));
  flags
      .text("--ladder", "TEXT", "Show what a further assumption buys; repeat for each step", query,
            acebound_query_add_ladder_step)
      ->take_all();
}

void declare_output(CLI::App& app, Request& request) {
  const char* group = "Output";
  app.add_flag("--json", request.json, "Print one JSON object instead of the report")->group(group);
  app.add_option("--witness-lower", request.lower_witness,
                 "Write units of the model at the lower bound, as CSV")
      ->type_name("FILE")
      ->group(group);
  app.add_option("--witness-upper", request.upper_witness, "The same for the upper bound")
      ->type_name("FILE")
      ->group(group);
  app.add_option("--witness-rows", request.witness_rows, "Units in each witness (default: 10000)")
      ->type_name("N")
      ->group(group);
}

}  // namespace

bool parse_arguments(Request& request, int count, const char* const* arguments) {
  CLI::App app("Bounds a causal effect, given data and a graph with hidden confounders.",
               "acebound");
  app.footer(
      "Example: acebound trial.csv --graph 'Z -> X -> Y; X <-> Y' --treatment X --outcome Y");
  app.set_version_flag("--version", std::string("acebound ") + acebound_version());
  app.add_option("DATA", request.data, "The table, as CSV")->required()->type_name("FILE");
  app.add_option("--graph", request.graph, "The causal graph, in dagitty or DOT syntax")
      ->required()
      ->type_name("TEXT_OR_FILE");
  declare_question(Flags(app, "Question"), request.options.get(), request.query.get());
  declare_data(Flags(app, "Data"), request.options.get());
  declare_computation(Flags(app, "Computation"), request.options.get());
  declare_studies(app, request.query.get());
  declare_output(app, request);
  try {
    app.parse(count, arguments);
  } catch (const CLI::Success& shown) {
    app.exit(shown);
    return false;
  } catch (const CLI::ParseError& error) {
    throw std::invalid_argument(error.what());
  }
  return true;
}

}  // namespace cli
