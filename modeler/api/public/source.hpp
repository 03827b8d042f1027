#pragma once

#include "api/public/query.hpp"
#include "api/public/support.hpp"
#include "queries/prediction.hpp"

#include <priormodel/documents.hpp>

#include <sstream>

namespace priormodel {

struct Input::Data {
  std::string name;
  std::vector<std::filesystem::path> paths; ///< None for a text or for models.
  std::string contents;
  std::optional<Models> models;
};

/// An input with the settings that hold for it. Every answer gets its runs and models here, and
/// the listener each warning once, as early as it is known.
class Source {
public:
  /// The options are the Settings, `counts` and `save`.
  Source(Input input, const Options& options, documents::Listener listener);
  static std::vector<std::string> option_names();

  [[nodiscard]] const std::string& name() const { return Access::data(input_).name; }
  /// The name of the measurements, for the commands that notes suggest.
  [[nodiscard]] const std::string& origin() const;
  [[nodiscard]] pm::Settings& settings() { return settings_; }
  [[nodiscard]] const pm::Settings& settings() const { return settings_; }
  /// Those of the input and of its counts.
  [[nodiscard]] std::vector<std::filesystem::path> paths() const;

  /// Other runs of the same program, without this input's counts, to be read as it is.
  [[nodiscard]] Source beside(Input other) const;
  /// If the other input holds models, their options hold here too where the user left them open.
  void follow(const Source& other);

  [[nodiscard]] pm::Experiment read() const;
  [[nodiscard]] pm::Joined read_joined() const;
  /// The runs without models, which one configuration is enough for.
  [[nodiscard]] Models describe() const;
  /// Saved ones as they are. Others are fitted, with intervals if they are to predict.
  [[nodiscard]] Models models(bool for_predictions = true) const;
  /// For some of the runs that `read` gave.
  [[nodiscard]] Models fit(pm::Experiment runs, bool for_predictions = true) const;

  void warn(const std::vector<std::string>& warnings, std::size_t first = 0) const;
  void prefix_warnings(const std::string& prefix) { prefix_ = prefix; }

  /// Does the work on as many threads as the settings allow.
  void on_threads(const std::function<void()>& work) const;

private:
  void open();
  [[nodiscard]] const Models& saved() const;
  [[nodiscard]] pm::Joined join(const pm::ReadOptions& options) const;

  Input input_;
  pm::Settings settings_;
  documents::Listener listener_;
  std::string prefix_;
  std::vector<std::filesystem::path> counts_;
  std::string save_to_;
  std::optional<Models> saved_;
};

/// Makes the result of a public function that reads an input: `work(source, query)`.
template <typename Work>
auto answer(const Input& input, const Options& options, const documents::Listener& listener,
            const Query::Names& own, const Work& work) {
  return guarded([&] {
    const Query query = Query::with_input(options, own);
    Source source(input, query.of_input(), listener);
    std::optional<decltype(work(source, query))> result;
    source.on_threads([&] { result = work(source, query); });
    return *std::move(result);
  });
}

/// The same for a function without a listener. An error carries the warnings, as they may be why
/// there are too few runs, and `work` gets them as a third argument.
template <typename Work>
auto quiet_answer(const Input& input, const Options& options, const Query::Names& own,
                  const Work& work) {
  std::vector<std::string> warnings;
  const documents::Listener collect{[&](const std::string& text) { warnings.push_back(text); }};
  try {
    return answer(input, options, collect, own, [&](Source& source, const Query& query) {
      return work(source, query, warnings);
    });
  } catch (const Error& error) {
    std::string message = error.what();
    for (const std::string& warning : warnings)
      message += "\nwarning: " + warning;
    throw Error(message);
  }
}

/// The document whose text `write` puts on a stream.
template <typename Write>
documents::Document written(const Write& write) {
  std::ostringstream out;
  write(out);
  return {out.str()};
}

/// Each `at` of the query.
std::vector<pm::Point> targets_of(const Query& query, const pm::ExperimentModels& models);
/// The last one, unless it is missing or empty.
std::optional<pm::Point> target_of(const Query& query, const pm::ExperimentModels& models);

} // namespace priormodel
