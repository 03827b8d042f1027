#include "time/cost_table.hpp"

#include <algorithm>
#include <cctype>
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

} // namespace

std::optional<std::string> mpi_operation(std::string_view region) {
  std::string name(region.substr(0, region.find('(')));
  std::transform(name.begin(), name.end(), name.begin(),
                 [](unsigned char c) { return static_cast<char>(std::tolower(c)); });
  name.erase(name.find_last_not_of("_ ") + 1);
  for (const std::string_view prefix : {"mpi_", "pmpi_"})
    if (name.rfind(prefix, 0) == 0)
      return name.substr(prefix.size());
  return std::nullopt;
}

std::optional<CostRow> cost_row(std::string_view region) {
  static const std::map<std::string, CostRow> table = build_table();
  std::optional<std::string> name = mpi_operation(region);
  if (!name)
    return std::nullopt;
  remove_suffix(*name, "_c");
  remove_suffix(*name, "_init");
  auto row = table.find(*name);
  if (row == table.end() && name->rfind('i', 0) == 0)
    row = table.find(name->substr(1));
  return row == table.end() ? std::nullopt : std::optional(row->second);
}

bool is_management_call(std::string_view region) {
  static const std::set<std::string> calls{"init",      "init_thread", "initialized", "comm_rank",
                                           "comm_size", "wtime",       "wtick",       "type_size",
                                           "get_count", "cart_shift",  "cart_coords", "cart_rank"};
  return calls.count(mpi_operation(region).value_or("")) > 0;
}

bool is_mpi_region(std::string_view region) {
  return mpi_operation(region).has_value();
}

} // namespace pm
