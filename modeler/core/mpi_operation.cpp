#include "core/mpi_operation.hpp"

#include "core/names.hpp"

#include <algorithm>
#include <map>
#include <set>
#include <string>

namespace pm {
namespace {

using Rounds = CostRow::Rounds;
using Transfer = CostRow::Transfer;

std::map<std::string, CostRow> build_table() {
  std::map<std::string, CostRow> table;
  const auto add = [&](CostRow row, std::initializer_list<const char*> names) {
    for (const char* name : names)
      table.emplace(name, row);
  };
  add({Rounds::one, Transfer::all},
      {"send", "bsend", "ssend", "rsend", "recv", "mrecv", "sendrecv", "sendrecv_replace", "start",
       "startall", "wait", "waitall", "waitany", "waitsome", "test", "testall", "testany",
       "testsome"});
  add({Rounds::one, Transfer::all},
      {"put", "get", "rput", "rget", "accumulate", "raccumulate", "get_accumulate",
       "rget_accumulate", "fetch_and_op", "compare_and_swap"});
  add({Rounds::one, Transfer::all},
      {"neighbor_allgather", "neighbor_allgatherv", "neighbor_alltoall", "neighbor_alltoallv",
       "neighbor_alltoallw"});
  add({Rounds::tree, Transfer::none}, {"barrier", "win_fence"});
  add({Rounds::tree, Transfer::all}, {"bcast"});
  add({Rounds::tree, Transfer::others_shares},
      {"scatter", "scatterv", "gather", "gatherv", "allgather", "allgatherv"});
  add({Rounds::every_peer, Transfer::others_shares}, {"alltoall", "alltoallv", "alltoallw"});
  add({Rounds::tree, Transfer::all, true}, {"reduce", "allreduce", "scan", "exscan"});
  add({Rounds::tree, Transfer::others_shares, true}, {"reduce_scatter", "reduce_scatter_block"});
  return table;
}

bool remove_suffix(std::string& name, std::string_view suffix) {
  const bool has_it = name.size() > suffix.size() &&
                      std::string_view(name).substr(name.size() - suffix.size()) == suffix;
  if (has_it)
    name.resize(name.size() - suffix.size());
  return has_it;
}

bool starts_with_any(std::string_view name, std::initializer_list<std::string_view> prefixes) {
  return std::any_of(prefixes.begin(), prefixes.end(),
                     [&](std::string_view prefix) { return name.rfind(prefix, 0) == 0; });
}

std::optional<std::string> bare_name(std::string_view region) {
  std::string name = lower_case(region.substr(0, region.find('(')));
  name.erase(name.find_last_not_of("_ ") + 1);
  for (const std::string_view prefix : {"mpi_", "pmpi_"})
    if (name.rfind(prefix, 0) == 0)
      return name.substr(prefix.size());
  return std::nullopt;
}

MpiOperation::Phase phase_of(std::string_view name) {
  if (starts_with_any(name, {"wait", "test"}))
    return MpiOperation::Phase::completion;
  return starts_with_any(name, {"i", "start", "rput", "rget", "raccumulate"})
             ? MpiOperation::Phase::post
             : MpiOperation::Phase::blocking;
}

MpiOperation::Direction direction_of(std::string_view family) {
  if (starts_with_any(family, {"neighbor"}))
    return MpiOperation::Direction::neighbors;
  if (starts_with_any(family, {"sendrecv"}))
    return MpiOperation::Direction::both;
  return starts_with_any(family, {"recv", "mrecv", "get", "rget", "fetch", "compare"})
             ? MpiOperation::Direction::in
             : MpiOperation::Direction::out;
}

} // namespace

std::optional<MpiOperation> MpiOperation::parse(std::string_view region) {
  static const std::map<std::string, CostRow> table = build_table();
  static const std::set<std::string> management{
      "init",      "init_thread", "initialized", "comm_rank",   "comm_size", "wtime",   "wtick",
      "type_size", "get_count",   "cart_shift",  "cart_coords", "cart_rank", "finalize"};
  const std::optional<std::string> name = bare_name(region);
  if (!name)
    return std::nullopt;

  MpiOperation operation;
  operation.name = operation.family = *name;
  std::string& family = operation.family;
  remove_suffix(family, "_c");
  operation.makes_persistent_request = remove_suffix(family, "_init");
  if (starts_with_any(family, {"i"}) && table.count(family.substr(1)) > 0)
    family.erase(0, 1);
  if (const auto row = table.find(family); row != table.end()) {
    operation.cost = row->second;
    operation.phase = phase_of(*name);
    operation.direction = direction_of(family);
  }
  operation.polls = starts_with_any(*name, {"test", "iprobe", "improbe", "win_test"});
  operation.is_management = management.count(*name) > 0;
  return operation;
}

} // namespace pm
