/// Decides whether a loop's trips are fixed when it starts, by backward slicing
/// (Weiser) from its exits along data and control dependences.

#include "Analysis/Variance.h"

#include "Analysis/Calls.h"
#include "Analysis/Names.h"
#include "Analysis/Shape.h"
#include "Analysis/SsaView.h"

using namespace llvm;

namespace pm {

/// Bounds the recursion. A longer chain of operands counts as changing.
static constexpr unsigned DeepestInvariant = 64;

const Value *conditionOf(const BasicBlock &Block) {
  if (const auto *Switch = dyn_cast<SwitchInst>(Block.getTerminator()))
    return Switch->getCondition();
  const auto *Branch = dyn_cast<BranchInst>(Block.getTerminator());
  return Branch && Branch->isConditional() ? Branch->getCondition() : nullptr;
}

static bool calls(const Value *V, StringRef Prefix) {
  const auto *Call = dyn_cast<CallBase>(V);
  const Function *Callee = Call ? calleeOf(*Call) : nullptr;
  return Callee && hasPrefix(Callee->getName(), Prefix);
}

/// A bound of the chunks that OpenMP's static schedule deals to a thread.
static bool isStaticChunkBound(const Value *Address) {
  return isa<AllocaInst>(Address) &&
         any_of(Address->users(), [](const User *U) {
           return calls(U, "__kmpc_for_static_init");
         });
}

Variance::Variance(const Loop &L, const SsaView &View, const Shape &Flow,
                   Memory &Known)
    : L(L), View(View), Flow(Flow), Known(Known) {
  for (const BasicBlock *Block : L.blocks()) {
    if (isCold(*Block) && !isCold(*L.getHeader()))
      continue;
    for (const Instruction &I : *Block) {
      for (const Place &Target : Known.writesOf(I))
        Writers[Target].push_back(&I);
      const auto *Call = dyn_cast<CallBase>(&I);
      if (!Call || Call->arg_empty())
        continue;
      const Function *Callee = calleeOf(*Call);
      if (Callee && isStepOperator(*Callee))
        noteIterator(*Call);
      if (!Known.accessesOf(*Call) && !(Callee && Callee->isIntrinsic()))
        for (const Value *Passed : Call->args())
          if (Passed->getType()->isPointerTy())
            HandedOut.insert(Known.placeOf(Passed).first);
    }
  }
}

void Variance::noteIterator(const CallBase &Step) {
  const unsigned Operand = Step.hasStructRetAttr();
  if (Operand >= Step.arg_size())
    return;
  // `sum[i] += x` steps no iterator.
  const Place Object = Known.placeOf(Step.getArgOperand(Operand));
  if (isa<AllocaInst, Argument>(Object.first))
    Iterators.insert(Object);
}

bool Variance::isCold(const BasicBlock &Block) const {
  return Flow.isCold(*View.original(&Block));
}

/// The conditions that choose the way from `Top` to a block that it dominates.
Variance::Values Variance::choicesBefore(const BasicBlock &Block,
                                         const BasicBlock &Top) const {
  Values Conditions;
  SmallPtrSet<const BasicBlock *, 16> Seen;
  SmallVector<const BasicBlock *> Pending(predecessors(&Block));
  while (!Pending.empty()) {
    const BasicBlock *Before = Pending.pop_back_val();
    if (!L.contains(Before) || !Seen.insert(Before).second)
      continue;
    const auto Ways = count_if(successors(Before), [&](const BasicBlock *Next) {
      return L.contains(Next);
    });
    if (Ways > 1 && conditionOf(*Before))
      Conditions.push_back(conditionOf(*Before));
    if (Before != &Top)
      append_range(Pending, predecessors(Before));
  }
  return Conditions;
}

Variance::Values Variance::inputsOf(const PHINode &Phi) const {
  const BasicBlock &Block = *Phi.getParent();
  Values Inputs;
  if (&Block != L.getHeader())
    Inputs = choicesBefore(
        Block, *View.Dominators.getNode(&Block)->getIDom()->getBlock());
  append_range(Inputs, Phi.incoming_values());
  return Inputs;
}

Variance::Values Variance::inputsOfExit(const BasicBlock &Exiting) const {
  const DomTreeNode *Top = View.Dominators.getNode(&Exiting);
  while (!View.runsEveryTrip(*Top->getBlock(), L))
    Top = Top->getIDom();
  Values Inputs;
  if (Top->getBlock() != &Exiting)
    Inputs = choicesBefore(Exiting, *Top->getBlock());
  if (const Value *Condition = conditionOf(Exiting))
    Inputs.push_back(Condition);
  return Inputs;
}

bool Variance::isAccessor(const CallBase &Call) const {
  if (const Accesses *Callee = Known.accessesOf(Call))
    return Callee->IsAccessor;
  // Of a function in another file only the declaration tells.
  const bool IsConstMethod = calls(&Call, "_ZNK") && Call.arg_size() == 1 &&
                             !Call.getType()->isIntegerTy(1);
  const bool TakesNumbers = none_of(Call.args(), [](const Value *Passed) {
    return Passed->getType()->isPointerTy();
  });
  if (Call.getType()->isFloatingPointTy()) // As sqrt, but not as a clock.
    return !Call.arg_empty() && TakesNumbers;
  return IsConstMethod || Call.onlyReadsMemory() ||
         calls(&Call, "omp_get_num_") || calls(&Call, "omp_get_max_");
}

/// True also of a temporary that gets the same value before each read.
bool Variance::keepsValue(Place Where, const Instruction &Reader,
                          unsigned Depth) {
  const auto Found = Writers.find(Where);
  if (Found == Writers.end())
    return true;
  const auto *Store = dyn_cast<StoreInst>(Found->second.front());
  return Store && Found->second.size() == 1 &&
         View.Dominators.dominates(Store, &Reader) &&
         isInvariant(Store->getValueOperand(), Depth + 1);
}

bool Variance::readsInvariants(const Instruction &I, unsigned Depth) {
  if (const auto *Load = dyn_cast<LoadInst>(&I)) {
    const Place Source = Known.placeOf(Load->getPointerOperand());
    // A real number that another file can reach is most likely a residual.
    return Load->isSimple() && keepsValue(Source, I, Depth) &&
           !(I.getType()->isFloatingPointTy() && HandedOut.count(Source.first));
  }
  const auto *Call = dyn_cast<CallBase>(&I);
  if (!Call)
    return !I.mayReadOrWriteMemory();
  if (!isAccessor(*Call))
    return false;
  if (const Accesses *Callee = Known.accessesOf(*Call))
    return all_of(Callee->Reads, [&](Place Source) {
      return keepsValue(Known.atCall(Source, *Call), I, Depth);
    });
  return all_of(Call->args(), [&](const Value *Passed) {
    return keepsValue(Known.placeOf(Passed), I, Depth);
  });
}

bool Variance::isInvariant(const Value *V, unsigned Depth) {
  const auto *I = dyn_cast<Instruction>(V);
  if (!I || !L.contains(I))
    return true;
  // A value that depends on itself finds this provisional answer.
  const auto [Earlier, IsNew] = Invariant.try_emplace(V, false);
  if (!IsNew || Depth > DeepestInvariant)
    return Earlier->second;
  const auto Holds = [&](const Value *Input) {
    return isInvariant(Input, Depth + 1);
  };
  bool Result = false;
  if (const auto *Phi = dyn_cast<PHINode>(I))
    Result = I->getParent() != L.getHeader() && all_of(inputsOf(*Phi), Holds);
  else
    Result = none_of(I->operands(),
                     [&](const Value *Input) { return isIterator(Input); }) &&
             all_of(I->operands(), Holds) && readsInvariants(*I, Depth);
  return Invariant[V] = Result;
}

/// Whether it is an iterator's address, or a copy of the iterator.
bool Variance::isIterator(const Value *V) {
  if (Iterators.empty())
    return false;
  const auto IsPart = [&](const Value *Address) {
    const Place Where = Known.placeOf(Address);
    return Iterators.count(Where) || Iterators.count({Where.first, 0});
  };
  if (V->getType()->isPointerTy() && IsPart(V))
    return true;
  const auto *Load = dyn_cast<LoadInst>(V);
  if (Load && IsPart(Load->getPointerOperand()))
    return true;
  // Passing by value goes through a temporary.
  const Value *Copy = Load ? Load->getPointerOperand() : V;
  return Copy->getType()->isPointerTy() &&
         any_of(Writers.lookup({Known.placeOf(Copy).first, 0}),
                [&](const Instruction *Writer) {
                  return calls(Writer, "llvm.memcpy") &&
                         IsPart(Writer->getOperand(1));
                });
}

/// An induction variable that is a global, or whose address is taken.
bool Variance::isCounterInMemory(const LoadInst &Load) {
  const Place Cell = Known.placeOf(Load.getPointerOperand());
  if (isStaticChunkBound(Cell.first))
    return true;
  const auto Updates = Writers.lookup(Cell);
  const auto *Store =
      Updates.size() == 1 ? dyn_cast<StoreInst>(Updates.front()) : nullptr;
  if (!Store || !Load.isSimple() || !Load.getType()->isIntegerTy() ||
      !isInvariant(Load.getPointerOperand()) ||
      View.Loops.getLoopFor(Store->getParent()) != &L ||
      !View.runsEveryTrip(*Store->getParent(), L))
    return false;
  const auto *Step =
      dyn_cast<BinaryOperator>(withoutCasts(Store->getValueOperand()));
  const auto *Old =
      Step ? dyn_cast<LoadInst>(withoutCasts(Step->getOperand(0))) : nullptr;
  return Old && Known.placeOf(Old->getPointerOperand()) == Cell &&
         isInvariant(Step->getOperand(1));
}

/// Notes why an instruction changes, or else queues what it changes with.
void Variance::trace(const Instruction &I, Sources &Met, Values &Pending) {
  if (const auto *Phi = dyn_cast<PHINode>(&I)) {
    if (View.Loops.isLoopHeader(I.getParent()))
      (I.getType()->isFPOrFPVectorTy() ? Met.Data : Met.Recurrence) = true;
    append_range(Pending, inputsOf(*Phi));
  } else if (const auto *Load = dyn_cast<LoadInst>(&I)) {
    if (isIterator(Load))
      Met.Iterator = true;
    else
      (isCounterInMemory(*Load) ? Met.Recurrence : Met.Data) = true;
  } else if (const auto *Call = dyn_cast<CallBase>(&I);
             Call && !calls(Call, "llvm.")) {
    if (calls(Call, "__kmpc_dispatch_next") ||
        any_of(Call->args(), [&](const Value *V) { return isIterator(V); }))
      Met.Iterator = true;
    else if (isAccessor(*Call) || !I.getType()->isIntOrPtrTy() ||
             !all_of(I.operands(),
                     [&](const Value *V) { return isInvariant(V); }))
      Met.Data = true;
    else
      Met.OpaqueCall = true;
  } else {
    Met.Data |= I.mayReadOrWriteMemory();
    append_range(Pending, I.operands());
  }
}

Variance::Sources Variance::slice(Values Pending) {
  Sources Met;
  SmallPtrSet<const Value *, 16> Seen;
  while (!Pending.empty() && !Met.Data) {
    const Value *V = Pending.pop_back_val();
    if (Seen.insert(V).second && !isInvariant(V))
      trace(*cast<Instruction>(V), Met, Pending);
  }
  return Met;
}

SmallVector<const BasicBlock *> Variance::warmExits() const {
  SmallVector<const BasicBlock *> Warm;
  SmallVector<const BasicBlock *> Last;
  for (const BasicBlock *Block : L.blocks()) {
    const bool IsLoopTest = Block == L.getHeader() || L.isLoopLatch(Block);
    for (const BasicBlock *Next : successors(Block)) {
      if (L.contains(Next) || Next->isEHPad())
        continue;
      // A function that never returns has no cold blocks.
      const bool Aborts =
          isCold(*Next) ||
          (!IsLoopTest && isa<UnreachableInst>(Next->getTerminator()));
      (Aborts ? Last : Warm).push_back(Block);
    }
  }
  // The program's last loop may lead straight to `exit`.
  return Warm.empty() ? Last : Warm;
}

TripKind Variance::tripKind() {
  const auto Exits = warmExits();
  bool Counts = false;
  bool Unclear = Exits.empty();
  for (const BasicBlock *Exiting : Exits) {
    const Sources Met = slice(inputsOfExit(*Exiting));
    // `i < length(a)` may well be fixed, but `!converged(a)` is not.
    if (Met.Data || (Met.OpaqueCall && !Met.Recurrence && !Met.Iterator))
      return TripKind::Data;
    // The optimiser has folded the test of a loop that makes no trip.
    Counts |=
        Met.Recurrence || isa_and_nonnull<Constant>(conditionOf(*Exiting));
    Unclear |= Met.Iterator || Met.OpaqueCall || !conditionOf(*Exiting);
  }
  if (Unclear)
    return TripKind::Unknown;
  // A loop that counts nothing ends on a write that is not visible here.
  return Counts ? TripKind::Fixed : TripKind::Data;
}

} // namespace pm
