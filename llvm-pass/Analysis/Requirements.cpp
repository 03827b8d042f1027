#include "Analysis/Requirements.h"

#include "Analysis/Calls.h"
#include "Analysis/Names.h"
#include "Analysis/Shape.h"

#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/Module.h"
#include "llvm/IR/Operator.h"

using namespace llvm;

namespace pm {
namespace {

enum RequirementCounter : unsigned { Flops, MemoryBytes };

uint64_t lanesOf(const Type *T) {
  const auto *Vector = dyn_cast<FixedVectorType>(T);
  return Vector ? Vector->getNumElements() : 1;
}

/// The operations of each lane of a call to libm or to an intrinsic.
uint64_t flopsPerLane(const Function &Callee) {
  static constexpr const char *Single[] = {
      "fadd", "fsub", "fmul",  "fdiv",  "frem", "sqrt", "cbrt",  "pow",
      "powi", "exp",  "exp2",  "expm1", "log",  "log2", "log10", "log1p",
      "sin",  "cos",  "tan",   "asin",  "acos", "atan", "atan2", "sinh",
      "cosh", "tanh", "hypot", "erf",   "erfc", "fmod"};
  StringRef Name = Callee.getName();
  if (Name.consume_front("llvm.")) {
    Name.consume_front("experimental.constrained.");
    Name.consume_front("vector.reduce.");
    Name = Name.split('.').first;
  }
  for (const StringRef Base : {Name, Name.drop_back(!Name.empty())}) {
    if (Base != Name && Name.back() != 'f' && Name.back() != 'l')
      break; // Not the float or long double form.
    if (Base == "fma" || Base == "fmuladd")
      return 2;
    if (is_contained(Single, Base))
      return 1;
  }
  return 0;
}

uint64_t flopsOf(const Instruction &I) {
  if (!I.getType()->isFPOrFPVectorTy())
    return 0;
  if (isa<BinaryOperator>(I))
    return lanesOf(I.getType());
  if (const auto *Update = dyn_cast<AtomicRMWInst>(&I))
    return Update->isFloatingPointOperation();
  const auto *Call = dyn_cast<CallBase>(&I);
  const Function *Callee = Call ? calleeOf(*Call) : nullptr;
  if (!Callee || isInstrumentable(*Callee))
    return 0;
  uint64_t Lanes = lanesOf(I.getType());
  for (const Value *Argument : Call->args()) // A reduction's are in its input.
    Lanes = std::max(Lanes, lanesOf(Argument->getType()));
  return Lanes * flopsPerLane(*Callee);
}

/// The address without constant offsets; still a GEP if it has an index.
const Value *withoutFields(const Value *Address) {
  Address = Address->stripPointerCasts();
  const auto *Offset = dyn_cast<GEPOperator>(Address);
  return Offset && Offset->hasAllConstantIndices()
             ? withoutFields(Offset->getPointerOperand())
             : Address;
}

/// A variable that an optimising compiler keeps in a register.
bool isVariable(const Value *Address) {
  return isa<AllocaInst, GlobalVariable>(withoutFields(Address));
}

/// Fetching an array's address from its container is not part of the work.
bool fetchesArrayAddress(const LoadInst &Load) {
  const Value *Base = withoutFields(Load.getPointerOperand());
  return Load.getType()->isPointerTy() && !isa<GEPOperator, PHINode>(Base);
}

uint64_t bytesOf(const Instruction &I) {
  const auto Size = [&](const Value *Address, Type *T) -> uint64_t {
    if (isVariable(Address))
      return 0;
    return I.getModule()
        ->getDataLayout()
        .getTypeStoreSize(T)
        .getKnownMinValue();
  };
  if (const auto *Load = dyn_cast<LoadInst>(&I))
    return fetchesArrayAddress(*Load)
               ? 0
               : Size(Load->getPointerOperand(), I.getType());
  if (const auto *Store = dyn_cast<StoreInst>(&I))
    return Size(Store->getPointerOperand(),
                Store->getValueOperand()->getType());
  if (const auto *Update = dyn_cast<AtomicRMWInst>(&I))
    return 2 * Size(Update->getPointerOperand(), I.getType());
  return 0;
}

void planCopy(CallBase &Call, Value *Length, std::vector<Increment> &Plan) {
  uint64_t Sides = 0;
  for (const Value *Side : {Call.getArgOperand(0), Call.getArgOperand(1)})
    Sides += Side->getType()->isPointerTy() &&
             !(isa<Constant>(Length) && isVariable(Side));
  if (Sides)
    Plan.push_back({&Call, MemoryBytes, Sides, Length});
}

} // namespace

std::vector<Increment> planRequirements(const Shape &Flow) {
  std::vector<Increment> Plan;
  for (BasicBlock *Block : Flow.Order) {
    // A call may change the region or never return, so it ends a stretch.
    uint64_t Amounts[2] = {0, 0};
    for (Instruction &I : *Block) {
      Amounts[Flops] += flopsOf(I);
      Amounts[MemoryBytes] += bytesOf(I);
      auto *Call = dyn_cast<CallBase>(&I);
      if (Value *Length = Call ? copiedLength(*Call) : nullptr)
        planCopy(*Call, Length, Plan);
      if (!I.isTerminator() && (!Call || isa<IntrinsicInst>(Call)))
        continue;
      for (const unsigned Counter : {Flops, MemoryBytes})
        if (const uint64_t Amount = std::exchange(Amounts[Counter], 0))
          Plan.push_back({&I, Counter, Amount});
    }
  }
  return Plan;
}

} // namespace pm
