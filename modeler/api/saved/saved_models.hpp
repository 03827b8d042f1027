#pragma once

// The file of saved models. writer.cpp describes its members.

#include "pipeline/experiment_models.hpp"

#include <filesystem>

namespace pm {

/// Options by their names, in the order in which they are set.
using OptionValues = std::vector<std::pair<std::string, std::string>>;

/// Where models come from.
struct Origin {
  std::string input;    ///< The name of the measurements, for the commands that notes suggest.
  OptionValues options; ///< Those that shaped the models.
};

struct SavedModels {
  ExperimentModels models; ///< Made for predictions.
  Origin origin;
};

/// The file's text. Reading it gives models that predict the same, bit for bit.
std::string saved_text(const ExperimentModels& models, const Origin& origin);

/// Throws InputError, which names `source`, for a text that is damaged or of a later version.
SavedModels parse_saved(const std::string& source, std::string text);

/// Whether a text says that it holds saved models.
bool is_saved(std::string_view text);

/// Nothing unless the path is a regular file of saved models. A pipe is left unread.
std::optional<SavedModels> load_saved(const std::filesystem::path& path);

} // namespace pm
