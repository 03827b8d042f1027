#pragma once

// Whole answers for people and scripts: a function for each command of pm-model, which does nothing
// but call it. Each takes that command's options, and throws Error.

#include <priormodel/priormodel.hpp>

#include <functional>

namespace priormodel::documents {

struct PRIORMODEL_API Document {
  std::string text;   ///< In the format that the options ask for.
  std::string remark; ///< What a person must know that this format has no place for.
  bool passed = true; ///< False if a check failed.

  /// The file is replaced only once all of the text is written.
  void write(const std::filesystem::path& file) const;
};

/// Hears what happens while a document is made, also if it then fails. Members may be empty.
struct Listener {
  /// Something was left out of the input, or is doubtful about it.
  std::function<void(const std::string& message)> warning;
  /// The files of a folder are being read. Never called by two threads at once.
  std::function<void(std::size_t done, std::size_t total)> progress;
};

/// `pm-model fit`: models, predictions and bottlenecks.
PRIORMODEL_API Document listing(const Input&, const Options& = {}, const Listener& = {});
/// One HTML page.
PRIORMODEL_API Document report(const Input&, const Options& = {}, const Listener& = {});
/// Why counts have their formulas. The option `name` chooses the call paths.
PRIORMODEL_API Document explain(const Input&, const Options& = {}, const Listener& = {});
/// The loops that a probe at a target should price.
PRIORMODEL_API Document dear_loops(const Input&, const Options& = {}, const Listener& = {});

PRIORMODEL_API Document validate(const Input&, const Options& = {}, const Listener& = {});
/// The option `expect` names the file of bounds.
PRIORMODEL_API Document check(const Input&, const Options& = {}, const Listener& = {});
PRIORMODEL_API Document compare(const Input& before, const Input& after, const Options& = {},
                                const Listener& = {});

PRIORMODEL_API Document plan(const Input&, const Options& = {}, const Listener& = {});
PRIORMODEL_API Document advise(const Input&, const Options& = {}, const Listener& = {});

PRIORMODEL_API Document amdahl(const Input&, const Options& = {}, const Listener& = {});
PRIORMODEL_API Document roofline(const Input&, const Options& = {}, const Listener& = {});
PRIORMODEL_API Document loggp(const Input&, const Options& = {}, const Listener& = {});

/// How the counts of dumps are matched with the times of another input.
PRIORMODEL_API Document join(const Input&, const Options& = {}, const Listener& = {});
/// A PM_FILTER file, from the dumps of a pilot run.
PRIORMODEL_API Document filter(const Input&, const Options& = {}, const Listener& = {});
/// `pm-model export`: the measurements in one of Extra-P's formats.
PRIORMODEL_API Document measurements(const Input&, const Options& = {}, const Listener& = {});
/// `pm-model export --format cubex`: a profile for each run, in a folder that is new or empty.
PRIORMODEL_API void write_profiles(const Input&, const std::filesystem::path& folder,
                                   const Options& = {}, const Listener& = {});

} // namespace priormodel::documents
