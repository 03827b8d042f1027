#include "Rewrite/Structure.h"

#include "Analysis/CounterPlan.h"
#include "Analysis/Selection.h"

#include "llvm/Support/JSON.h"

using namespace llvm;

namespace pm {

static const char *kindName(const PmCounter &Counter) {
  if (Counter.kind == pm_counter_body)
    return Counter.ordinal ? "loop" : "body";
  return Counter.kind == pm_counter_copy ? "copy" : "branch";
}

static const char *tripsName(TripKind Kind) {
  if (Kind == TripKind::Unknown)
    return "unknown";
  return Kind == TripKind::Fixed ? "fixed" : "data";
}

static std::string asUtf8(const std::string &Text) {
  return json::isUTF8(Text) ? Text : json::fixUTF8(Text);
}

static json::Array describeSites(const std::vector<MpiSite> &Sites) {
  json::Array Described;
  for (const MpiSite &Site : Sites)
    Described.push_back(json::Object{{"name", Site.Operation},
                                     {"file", asUtf8(Site.File)},
                                     {"line", Site.Line}});
  return Described;
}

static void describeStrides(const Strides &Accesses, json::OStream &Out) {
  if (Accesses.Strided)
    Out.attribute("strided", Accesses.Strided);
  if (Accesses.Columns)
    Out.attribute("columns", Accesses.Columns);
  if (Accesses.IsTriangular)
    Out.attribute("triangular", true);
  if (Accesses.Streams != Strides().Streams)
    Out.attribute("streams", json::Array(Accesses.Streams));
  if (Accesses.IsWhole)
    Out.attribute("regular", true);
}

std::vector<std::string> describeStructure(const FunctionFacts &Facts,
                                           const CounterPlan &Plan) {
  DenseMap<const Loop *, uint32_t> Ordinals;
  for (unsigned I = 0; I < Plan.Counters.size(); ++I)
    if (const Loop *L = Plan.loopCountedBy(I))
      Ordinals[L] = Plan.Counters[I].ordinal;

  std::vector<std::string> Entries;
  for (unsigned I = 0; I < Plan.Counters.size(); ++I) {
    const CounterNote &Note = Plan.Notes[I];
    const Loop *Own = Plan.loopCountedBy(I);
    std::string Text;
    raw_string_ostream Stream(Text);
    json::OStream Out(Stream);
    Out.object([&] {
      Out.attribute("kind", kindName(Plan.Counters[I]));
      if (const uint32_t Parent =
              Ordinals.lookup(Own ? Own->getParentLoop() : Note.Within))
        Out.attribute("parent",
                      asUtf8(Facts.id() + ".L" + std::to_string(Parent)));
      else
        Out.attribute("function", asUtf8(Facts.symbol()));
      if (!Note.Calls.empty())
        Out.attributeArray("calls", [&] {
          for (const std::string &Symbol : Note.Calls)
            Out.value(asUtf8(Symbol));
        });
      if (!Note.MpiSites.empty())
        Out.attribute("mpi_sites", describeSites(Note.MpiSites));
      if (Own) {
        describeStrides(Note.Accesses, Out);
        Out.attribute("weight", Plan.Counters[I].weight);
        Out.attribute("trips", tripsName(Note.Trips));
      }

      if (!Note.Bound.empty())
        Out.attribute("bound", Note.Bound);
    });
    Entries.push_back(StringRef(Stream.str()).drop_front().drop_back().str());
  }
  return Entries;
}

} // namespace pm
