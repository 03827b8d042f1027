/// Finds the memory that a call visibly reads and writes: a bottom-up,
/// field-sensitive mod/ref summary of each function.

#include "Analysis/Memory.h"

#include "Analysis/Names.h"
#include "Analysis/Selection.h"

#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/Module.h"
#include "llvm/IR/Operator.h"

using namespace llvm;

namespace pm {

/// Keeps the time linear. Places beyond it count as untouched.
static constexpr size_t LargestSummary = 128;

const Value *withoutCasts(const Value *V) {
  while (isa<SExtInst, ZExtInst, TruncInst>(V))
    V = cast<Instruction>(V)->getOperand(0);
  return V;
}

static bool leavesVariableAlone(const User *U) {
  if (isa<BitCastInst>(U))
    return all_of(U->users(), leavesVariableAlone);
  const auto *Call = dyn_cast<CallBase>(U);
  const Function *Callee = Call ? calleeOf(*Call) : nullptr;
  return isa<LoadInst>(U) ||
         (Callee && (Call->isLifetimeStartOrEnd() || stdExtremum(*Callee)));
}

const StoreInst *onlyStoreTo(const Value *Variable) {
  if (!isa<AllocaInst>(Variable))
    return nullptr;
  const StoreInst *Only = nullptr;
  for (const User *U : Variable->users()) {
    const auto *Store = dyn_cast<StoreInst>(U);
    if (Store && !Only && Store->getPointerOperand() == Variable)
      Only = Store;
    else if (!leavesVariableAlone(U))
      return nullptr;
  }
  return Only;
}

Memory::Memory(const Selection &Chosen) : Chosen(Chosen) {
  for (const auto &[F, Facts] : Chosen.functions()) {
    Accesses Summary = summarise(Facts);
    Summaries[F] = std::move(Summary);
    forgetPlaces();
  }
}

void Memory::forgetPlaces() {
  Places.shrink_and_clear();
  Bases.shrink_and_clear();
  OnlyStores.shrink_and_clear();
}

const Accesses *Memory::accessesOf(const CallBase &Call) const {
  const auto Found = Summaries.find(calleeOf(Call));
  return Found == Summaries.end() ? nullptr : &Found->second;
}

Place Memory::atCall(Place InCallee, const CallBase &Call) {
  const auto *Parameter = dyn_cast<Argument>(InCallee.first);
  if (!Parameter || Parameter->getArgNo() >= Call.arg_size())
    return InCallee;
  const Place Passed = placeOf(Call.getArgOperand(Parameter->getArgNo()));
  return {Passed.first, Passed.second + InCallee.second};
}

Place Memory::placeOf(const Value *Address) {
  // The provisional answer ends cycles, which unreachable code may have.
  const auto [Known, IsNew] = Places.try_emplace(Address, Address, 0);
  if (!IsNew)
    return Known->second;
  const Place Found = resolve(Address);
  return Places[Address] = Found;
}

Place Memory::resolve(const Value *Address) {
  if (const auto *Cast = dyn_cast<BitCastOperator>(Address))
    return placeOf(Cast->getOperand(0));
  if (const auto *Call = dyn_cast<CallBase>(Address))
    if (const Accesses *Callee = accessesOf(*Call); Callee && Callee->Result)
      return atCall(*Callee->Result, *Call);
  const auto SharedBase = [&](Place From, const Value *Index) {
    return Place(Bases.try_emplace({From, Index}, Address).first->second, 0);
  };
  if (const auto *Load = dyn_cast<LoadInst>(Address)) {
    const Value *Source = Load->getPointerOperand();
    const auto [Known, IsNew] = OnlyStores.try_emplace(Source);
    if (IsNew)
      Known->second = onlyStoreTo(Source);
    if (const StoreInst *Store = Known->second)
      return placeOf(Store->getValueOperand());
    return SharedBase(placeOf(Source), nullptr);
  }
  const auto *Element = dyn_cast<GEPOperator>(Address);
  if (!Element)
    return {Address, 0};
  const Place Whole = placeOf(Element->getPointerOperand());
  const DataLayout &Layout =
      Chosen.functions().front().first->getParent()->getDataLayout();
  APInt Offset(Layout.getIndexTypeSizeInBits(Element->getType()), 0);
  if (Element->accumulateConstantOffset(Layout, Offset))
    return {Whole.first, Whole.second + Offset.getSExtValue()};
  const Value *Index = withoutCasts(*std::prev(Element->idx_end()));
  return isa<Constant>(Index) ? Place(Address, 0) : SharedBase(Whole, Index);
}

/// A lone variable is handed out to be filled in. A structure may be handed
/// out for any of its members.
static bool isLoneVariable(const Value *Base) {
  if (const auto *Local = dyn_cast<AllocaInst>(Base))
    return !Local->getAllocatedType()->isStructTy();
  const auto *Global = dyn_cast<GlobalVariable>(Base);
  return Global && !Global->isConstant() &&
         !Global->getValueType()->isStructTy();
}

SmallVector<Place> Memory::writesOf(const Instruction &I) {
  if (const auto *Store = dyn_cast<StoreInst>(&I))
    return {placeOf(Store->getPointerOperand())};
  if (isa<AtomicRMWInst, AtomicCmpXchgInst, MemIntrinsic>(I))
    return {placeOf(I.getOperand(0))};
  const auto *Call = dyn_cast<CallBase>(&I);
  SmallVector<Place> Written;
  if (!Call || Chosen.kindOf(*Call) == CallKind::Harmless)
    return Written;
  if (const Accesses *Callee = accessesOf(*Call)) {
    for (const Place &Target : Callee->Writes)
      Written.push_back(atCall(Target, *Call));
    return Written;
  }
  if (const Function *Body = parallelBodyOf(*Call)) {
    const auto Found = Summaries.find(Body);
    if (Found == Summaries.end())
      return Written;
    // The body gets two thread numbers before the shared variables.
    for (Place Target : Found->second.Writes) {
      if (const auto *Shared = dyn_cast<Argument>(Target.first)) {
        const Place Passed = placeOf(
            Call->getArgOperand(Shared->getArgNo() + ForkFirstShared - 2));
        Target = {Passed.first, Passed.second + Target.second};
      }
      Written.push_back(Target);
    }
    return Written;
  }
  const bool IsMpi = Chosen.kindOf(*Call) == CallKind::Mpi;
  for (const Use &Passed : Call->args())
    if (Passed->getType()->isPointerTy() &&
        !Call->onlyReadsMemory(Passed.getOperandNo()) &&
        (IsMpi || isLoneVariable(placeOf(Passed).first)))
      Written.push_back(placeOf(Passed));
  return Written;
}

static bool outlivesCall(Place Where) {
  return isa<Argument, GlobalVariable>(Where.first);
}

void Memory::addAccesses(const Instruction &I, Accesses &Summary) {
  const auto Add = [](auto &Set, Place Where) {
    if (outlivesCall(Where) && Set.size() < LargestSummary)
      Set.insert(Where);
  };
  for (const Place &Target : writesOf(I)) {
    Add(Summary.Writes, Target);
    Summary.IsAccessor &= isa<AllocaInst>(Target.first);
  }
  Summary.IsAccessor &= !I.isVolatile() && !I.isAtomic();
  if (!Summary.IsAccessor)
    return;
  if (const auto *Load = dyn_cast<LoadInst>(&I))
    Add(Summary.Reads, placeOf(Load->getPointerOperand()));
  const auto *Call = dyn_cast<CallBase>(&I);
  if (!Call || Chosen.kindOf(*Call) == CallKind::Harmless)
    return;
  const Accesses *Callee = accessesOf(*Call);
  Summary.IsAccessor = Callee && Callee->IsAccessor;
  if (Summary.IsAccessor)
    for (const Place &Source : Callee->Reads)
      Add(Summary.Reads, atCall(Source, *Call));
}

Accesses Memory::summarise(const FunctionFacts &Facts) {
  Accesses Summary;
  Summary.IsAccessor = !Facts.LeadsToLoop;
  SmallVector<const Value *> Results;
  for (const BasicBlock *Block : Facts.Flow->Order) {
    if (Facts.Flow->isCold(*Block))
      continue;
    for (const Instruction &I : *Block)
      addAccesses(I, Summary);
    if (const auto *Return = dyn_cast<ReturnInst>(Block->getTerminator()))
      Results.push_back(Return->getReturnValue());
  }
  if (Results.size() == 1 && Facts.Flow->Body.getReturnType()->isPointerTy())
    if (const Place Result = placeOf(Results[0]); outlivesCall(Result))
      Summary.Result = Result;
  return Summary;
}

} // namespace pm
