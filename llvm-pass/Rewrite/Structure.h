#pragma once

#include <string>
#include <vector>

namespace pm {

struct CounterPlan;
struct FunctionFacts;

/// For each counter, the members of its entry in the dump that tell its place
/// in the program, as JSON. The runtime passes them on, and relies on
/// a loop's weight, trips and bound coming last.
std::vector<std::string> describeStructure(const FunctionFacts &Facts,
                                           const CounterPlan &Plan);

} // namespace pm
