#include "Analysis/Shape.h"

#include "Analysis/Accessors.h"
#include "Analysis/SsaView.h"

#include "llvm/ADT/PostOrderIterator.h"
#include "llvm/Analysis/CFG.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/Transforms/Utils/LoopUtils.h"

using namespace llvm;

namespace pm {

using TripsByHeader = DenseMap<const BasicBlock *, unsigned>;

using ValuePredicate = function_ref<bool(const Value *)>;

const ICmpInst *testAtEnd(const BasicBlock &Block) {
  const auto *Branch = dyn_cast<BranchInst>(Block.getTerminator());
  return Branch && Branch->isConditional()
             ? dyn_cast<ICmpInst>(Branch->getCondition())
             : nullptr;
}

static bool comparesWith(const BasicBlock &Block, ValuePredicate IsWanted) {
  const ICmpInst *Test = testAtEnd(Block);
  return Test && any_of(Test->operands(), IsWanted);
}

static bool isConstantLimit(const Value *V) {
  return isa<Constant, GetElementPtrInst>(V) || isFixedAccessor(*V);
}

/// Tells without an SsaView, which is dear, whether one could find a constant.
static bool mayHaveConstantLimit(const Function &F, const LoopInfo &Loops) {
  SmallPtrSet<const Value *, 16> MayHoldConstant;
  for (const Instruction &I : instructions(F))
    if (const auto *Store = dyn_cast<StoreInst>(&I))
      if (isConstantLimit(Store->getValueOperand()) ||
          isa<LoadInst>(Store->getValueOperand()))
        MayHoldConstant.insert(Store->getPointerOperand());
  return any_of(Loops.getLoopsInPreorder(), [&](const Loop *L) {
    const BasicBlock *Latch = L->getLoopLatch();
    const auto IsStepped = [&](const Value *Variable) {
      return Latch && any_of(*Latch, [&](const Instruction &I) {
               return isa<StoreInst>(I) && I.getOperand(1) == Variable &&
                      isa<BinaryOperator>(I.getOperand(0));
             });
    };
    const auto MayBeConstant = [&](const Value *V) {
      const Value *Variable = getLoadStorePointerOperand(V);
      return isConstantLimit(V) ||
             (MayHoldConstant.count(Variable) && !IsStepped(Variable));
    };
    return comparesWith(*L->getHeader(), MayBeConstant) ||
           (Latch && comparesWith(*Latch, MayBeConstant));
  });
}

static TripsByHeader constantTrips(Function &F, TargetLibraryInfo &Library) {
  SsaView View(F, Library);
  TripsByHeader Trips;
  for (const Loop *L : View.Loops.getLoopsInPreorder()) {
    if (const uint64_t Known = tripsToAccessor(*L);
        Known && Known <= Shape::LongestFixedNest)
      Trips[View.original(L->getHeader())] = Known;
    for (const BasicBlock *Test : {L->getHeader(), L->getLoopLatch()}) {
      if (!Test || !L->isLoopExiting(Test) ||
          !comparesWith(*Test, isConstantLimit))
        continue;
      if (const unsigned Tests =
              View.Evolution.getSmallConstantTripCount(L, Test))
        Trips[View.original(L->getHeader())] =
            Test == L->getLoopLatch() ? Tests : std::max(Tests - 1, 1U);
    }
  }
  return Trips;
}

Shape::Shape(Function &F, TargetLibraryInfo &Library,
             CallPredicate CallNeverReturns)
    : Body(F), Dominators(F), Loops(Dominators) {
  for (Loop *L : Loops.getLoopsInPreorder()) {
    if (!L->getLoopPreheader())
      InsertPreheaderForLoop(L, &Dominators, &Loops, nullptr, false);
    formDedicatedExitBlocks(L, &Dominators, &Loops, nullptr, false);
  }
  ReversePostOrderTraversal<Function *> Traversal(&F);
  Order.assign(Traversal.begin(), Traversal.end());
  Irreducible = containsIrreducibleCFG<const BasicBlock *>(Traversal, Loops);
  findColdBlocks(CallNeverReturns);
  if (!Loops.empty() && mayHaveConstantLimit(F, Loops))
    findFixedLoops(Library);
}

/// The block's call that never returns, or null.
static const CallBase *findLastCall(const BasicBlock &Block,
                                    Shape::CallPredicate CallNeverReturns) {
  for (const Instruction &I : Block)
    if (const auto *Call = dyn_cast<CallBase>(&I);
        Call && CallNeverReturns(*Call))
      return Call;
  return nullptr;
}

/// Whether some way through the function, perhaps through a handler, returns.
static bool canReturn(const Function &F,
                      Shape::CallPredicate CallNeverReturns) {
  SmallPtrSet<const BasicBlock *, 16> Seen;
  SmallVector<const BasicBlock *> Pending = {&F.getEntryBlock()};
  while (!Pending.empty()) {
    const BasicBlock *Block = Pending.pop_back_val();
    if (!Seen.insert(Block).second)
      continue;
    if (const CallBase *Last = findLastCall(*Block, CallNeverReturns)) {
      if (const auto *Invoke = dyn_cast<InvokeInst>(Last))
        Pending.push_back(Invoke->getUnwindDest());
    } else if (isa<ReturnInst>(Block->getTerminator())) {
      return true;
    } else {
      append_range(Pending, successors(Block));
    }
  }
  return false;
}

void Shape::findColdBlocks(CallPredicate CallNeverReturns) {
  SmallVector<const BasicBlock *> Pending = {&Body.getEntryBlock()};
  while (!Pending.empty()) {
    const BasicBlock *Block = Pending.pop_back_val();
    if (!Block->isEHPad() && Normal.insert(Block).second)
      append_range(Pending, successors(Block));
  }
  for (const BasicBlock *Block : reverse(Order))
    if (findLastCall(*Block, CallNeverReturns) ||
        (!isa<ReturnInst>(Block->getTerminator()) &&
         all_of(successors(Block),
                [&](const BasicBlock *Next) { return isCold(*Next); })))
      Doomed.insert(Block);
  NeverReturns = !canReturn(Body, CallNeverReturns);
  // A function that always ends that way does its work on the way there.
  if (NeverReturns || Doomed.count(&Body.getEntryBlock()))
    Doomed.clear();
}

void Shape::findFixedLoops(TargetLibraryInfo &Library) {
  const TripsByHeader Trips = constantTrips(Body, Library);
  DenseMap<const Loop *, uint64_t> NestLength;
  const auto Preorder = Loops.getLoopsInPreorder();
  for (const Loop *L : reverse(Preorder)) {
    uint64_t Inner = 1;
    for (const Loop *Child : *L)
      Inner = std::max<uint64_t>(Inner, fixedTrips(Child) ? NestLength[Child]
                                                          : UINT32_MAX);
    const unsigned Own = Trips.lookup(L->getHeader());
    NestLength[L] = Own * Inner;
    if (Own && Own * Inner <= LongestFixedNest)
      FixedTrips[L] = Own;
  }
}

bool Shape::hasManyLoops() const {
  constexpr int MostInnermost = 128;
  const auto IsFixed = [&](const Loop *L) { return fixedTrips(L) > 0; };
  return count_if(Loops.getLoopsInPreorder(), [&](const Loop *L) {
           return !IsFixed(L) && all_of(*L, IsFixed);
         }) > MostInnermost;
}

const Loop *Shape::countedLoopOf(const BasicBlock &Block) const {
  const Loop *L = Loops.getLoopFor(&Block);
  while (L && fixedTrips(L))
    L = L->getParentLoop();
  return L;
}

bool Shape::runsEveryCall(const BasicBlock &Block) const {
  return all_of(Order, [&](const BasicBlock *End) {
    return !isa<ReturnInst>(End->getTerminator()) ||
           Dominators.dominates(&Block, End);
  });
}

bool Shape::runsEveryTrip(const BasicBlock &Block, const Loop &L) const {
  return all_of(predecessors(L.getHeader()), [&](const BasicBlock *Latch) {
    return !L.contains(Latch) || Dominators.dominates(&Block, Latch);
  });
}

} // namespace pm
