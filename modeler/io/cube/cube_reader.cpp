#include "core/input_error.hpp"
#include "io/collector.hpp"
#include "io/cube/profile.hpp"
#include "io/cube/run_folder.hpp"
#include "io/limits.hpp"
#include "io/parallel_read.hpp"
#include "io/readers.hpp"
#include "io/score_p_bytes.hpp"
#include "io/text.hpp"

#include <fmt/format.h>

namespace pm::io {
namespace {

struct ProfileFile {
  std::filesystem::path path;
  RunFolder folder;
};

std::string folder_name_of(const std::filesystem::path& file) {
  return std::filesystem::absolute(file).lexically_normal().parent_path().filename().string();
}

/// Puts every run's values in the order of the first run's parameters.
void align_parameters(std::vector<ProfileFile>& files) {
  const std::vector<std::string> names = files.front().folder.parameters;
  for (ProfileFile& file : files) {
    const std::vector<std::string>& own = file.folder.parameters;
    if (own == names)
      continue;
    if (!std::is_permutation(own.begin(), own.end(), names.begin(), names.end()))
      throw InputError(file.path.parent_path().string(),
                       fmt::format("its name gives the parameters ({}), but that of {} gives ({})",
                                   list_some(own, limit::parameters),
                                   files.front().path.parent_path().string(),
                                   list_some(names, limit::parameters)));
    Point values;
    for (const std::string& name : names)
      values.push_back(file.folder.values[std::find(own.begin(), own.end(), name) - own.begin()]);
    file.folder.values = std::move(values);
    file.folder.parameters = names;
  }
}

/// A prefix such as `lulesh2.0` looks like a parameter; it goes with the others that never vary.
void drop_constant_parameters(std::vector<ProfileFile>& files) {
  const Point first = files.front().folder.values;
  if (std::all_of(files.begin(), files.end(),
                  [&](const ProfileFile& file) { return file.folder.values == first; }))
    return;
  for (auto i = static_cast<std::ptrdiff_t>(first.size()); i-- > 0;) {
    if (std::any_of(files.begin(), files.end(),
                    [&](const ProfileFile& file) { return file.folder.values[i] != first[i]; }))
      continue;
    for (ProfileFile& file : files) {
      file.folder.parameters.erase(file.folder.parameters.begin() + i);
      file.folder.values.erase(file.folder.values.begin() + i);
    }
  }
}

void warn_about_names(const std::vector<ProfileFile>& files, const std::vector<std::string>& strays,
                      Collector& collector) {
  if (!strays.empty())
    collector.warn("left out profiles whose folders name no parameters: " + list_some(strays));
  std::set<std::string> prefixes;
  for (const ProfileFile& file : files)
    prefixes.insert(quote(file.folder.prefix));
  if (prefixes.size() > 1)
    collector.warn("the run folders have different prefixes, but are taken for one program: " +
                   list_some({prefixes.begin(), prefixes.end()}));
  const std::vector<std::string>& names = collector.parameters();
  if (std::find(names.begin() + 1, names.end(), "e") != names.end())
    collector.warn("'e' in the folders' names is read as a parameter; write 1e6 as 1000000");
}

/// What a series' profiles have in common, besides their values.
struct Findings {
  std::set<std::string> unreadable_metrics;
  OneWayPaths one_way;
};

void add_profile(const Profile& profile, const Point& values, Collector& collector,
                 Findings& findings) {
  findings.unreadable_metrics.insert(profile.unreadable_metrics.begin(),
                                     profile.unreadable_metrics.end());
  const std::uint32_t point = collector.point(values, 0);
  for (const Profile::Path& path : profile.paths) {
    CallPath& call_path = collector.call_path(path.name, 0);
    call_path.location = path.location;
    if (path.a_rank_only_sends)
      findings.one_way.sending.insert(path.name);
    if (path.a_rank_only_receives)
      findings.one_way.receiving.insert(path.name);
    if (profile.tells_ranks)
      call_path.spreads.push_back({point, profile.ranks, path.active_ranks, 0, 0});
    for (std::size_t i = 0; i < profile.metrics.size(); ++i)
      if (const std::optional<double>& value = path.values[i])
        collector.add(collector.series(path.name, profile.metrics[i], 0), {point, false, *value},
                      0);
  }
}

Experiment finish(Collector collector, const Findings& findings, const ReadOptions& options) {
  const std::set<std::string>& unreadable_metrics = findings.unreadable_metrics;
  if (!unreadable_metrics.empty())
    collector.warn("left out metrics whose values are not plain numbers: " +
                   list_some({unreadable_metrics.begin(), unreadable_metrics.end()}));
  Experiment experiment = std::move(collector).finish();
  experiment.ranks = options.ranks;
  adopt_score_p_bytes(experiment, findings.one_way);
  return experiment;
}

} // namespace

Experiment read_cube_profile(InputFile& file, const ReadOptions& options) {
  const Profile profile = parse_profile(file, options);
  RunFolder folder = parse_run_folder(folder_name_of(file.name()));
  if (folder.parameters.empty())
    folder = {{}, {"p"}, {static_cast<double>(profile.ranks)}};
  Collector collector(file.name(), folder.parameters, 0);
  Findings findings;
  add_profile(profile, folder.values, collector, findings);
  return finish(std::move(collector), findings, options);
}

Experiment read_cube_series(const std::vector<std::filesystem::path>& paths,
                            const std::string& source, const ReadOptions& options) {
  if (paths.size() == 1) {
    InputFile file(paths.front());
    return read_cube_profile(file, options);
  }
  std::vector<ProfileFile> files;
  std::vector<std::string> strays;
  for (const std::filesystem::path& path : paths) {
    if (RunFolder folder = parse_run_folder(folder_name_of(path)); !folder.parameters.empty())
      files.push_back({path, std::move(folder)});
    else
      strays.push_back(path.string());
  }
  if (files.empty())
    throw InputError(source, "no profile is in a folder named after its parameters, such as "
                             "app.p4.n10.r1; found " +
                                 list_some(strays));
  align_parameters(files);
  drop_constant_parameters(files);

  Collector collector(source, files.front().folder.parameters, 0);
  warn_about_names(files, strays, collector);
  Findings findings;
  parallel_read(
      files.size(), options,
      [&](std::size_t i) {
        InputFile file(files[i].path);
        return parse_profile(file, options);
      },
      [&](std::size_t i, const Profile& profile) {
        add_profile(profile, files[i].folder.values, collector, findings);
      });
  return finish(std::move(collector), findings, options);
}

} // namespace pm::io
