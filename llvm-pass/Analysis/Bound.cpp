/// Writes a loop's trip count as a formula. Each test that compares an affine
/// induction variable with an invariant passes max(0, ceil(distance / step))
/// times, and the loop ends with the first that fails.
///
/// ScalarEvolution gives the steps and the form of the limits. Its own trip
/// counts are of no use before LICM, when most limits are loaded in the loop.

#include "Analysis/Bound.h"

#include "Analysis/Calls.h"
#include "Analysis/Names.h"
#include "Analysis/SsaView.h"
#include "abi.h"

#include "llvm/Analysis/ScalarEvolutionExpressions.h"
#include "llvm/IR/PatternMatch.h"

using namespace llvm;

namespace pm {
namespace {

/// Nesting beyond this would not make a formula that anyone reads.
constexpr unsigned DeepestFormula = 8;
constexpr unsigned IntBits = 32;

/// `Text` plus `Offset`; just a number while `Text` is empty.
struct Sum {
  std::string Text = {};
  int64_t Offset = 0;
  bool HasTerms = false; ///< `Text` is itself a sum.

  [[nodiscard]] std::string str() const {
    if (Text.empty())
      return std::to_string(Offset);
    return Offset ? Text + (Offset > 0 ? "+" : "") + std::to_string(Offset)
                  : Text;
  }

  [[nodiscard]] std::string factor() const {
    const bool IsPlain = Text.empty() ? Offset >= 0 : !Offset && !HasTerms;
    return IsPlain ? str() : "(" + str() + ")";
  }

  Sum operator+(const Sum &Other) const {
    const bool Both = !Text.empty() && !Other.Text.empty();
    return {Text + (Both ? "+" : "") + Other.Text, Offset + Other.Offset,
            Both || HasTerms || Other.HasTerms};
  }

  Sum operator+(int64_t Number) const { return *this + Sum{"", Number}; }
};

Sum extremum(StringRef Name, const Sum &A, const Sum &B) {
  if (A.Text.empty() && B.Text.empty())
    return (A.Offset < B.Offset) == (Name == "min") ? A : B;
  return {(Name + "(" + A.str() + "," + B.str() + ")").str()};
}

Sum quotient(const Sum &A, const Sum &B) {
  if (A.Text.empty() && B.Text.empty() && B.Offset > 0)
    return {"", A.Offset / B.Offset};
  const bool IsProduct = StringRef(B.Text).contains('*');
  return {"floor(" + A.factor() + "/" +
          (IsProduct ? "(" + B.str() + ")" : B.factor()) + ")"};
}

/// Null for numbers so large that sums of them could overflow.
std::optional<int64_t> numberIn(const SCEV *S, bool IsSigned = true) {
  constexpr unsigned Bits = 56;
  const auto *Number = dyn_cast<SCEVConstant>(S);
  if (!Number)
    return std::nullopt;
  const APInt &Value = Number->getAPInt();
  if (IsSigned ? !Value.isSignedIntN(Bits) : !Value.isIntN(Bits))
    return std::nullopt;
  return IsSigned ? Value.getSExtValue()
                  : static_cast<int64_t>(Value.getZExtValue());
}

/// As the 3 in `dot(a, b, 3)`, if no other file can call the function.
const Value *constantAtEveryCall(const Argument &Parameter) {
  const Function &F = *Parameter.getParent();
  if (!F.hasLocalLinkage())
    return nullptr;
  const Value *Common = nullptr;
  for (const Use &U : F.uses()) {
    const auto *Call = dyn_cast<CallBase>(U.getUser());
    if (!Call || !Call->isCallee(&U) ||
        Call->getFunctionType() != F.getFunctionType())
      return nullptr;
    const Value *Passed = Call->getArgOperand(Parameter.getArgNo());
    if (!isa<ConstantInt>(Passed) || (Common && Passed != Common))
      return nullptr;
    Common = Passed;
  }
  return Common;
}

class BoundFinder {
public:
  BoundFinder(const Loop &L, SsaView &View, Variance &Changes)
      : L(L), View(View), Changes(Changes) {}

  /// Adds the tests that must pass for the loop to go on from this block.
  void addExit(const BasicBlock &Exiting) {
    const Value *Condition = conditionOf(Exiting);
    if (!Condition || !View.runsEveryTrip(Exiting, L)) {
      IsExact = false;
      return;
    }
    // A trip is counted before the latch's test, and after any other.
    FinalTrip = L.isLoopLatch(&Exiting);
    if (const auto *Switch = dyn_cast<SwitchInst>(Exiting.getTerminator()))
      requireWayInto(Condition, [&](const ConstantInt *Case) {
        return L.contains(Switch->findCaseValue(Case)->getCaseSuccessor());
      });
    else
      require(Condition, L.contains(Exiting.getTerminator()->getSuccessor(0)));
  }

  std::optional<Bound> finish(bool MustBeExact) && {
    if (!Trips || (MustBeExact && !IsExact) ||
        Result.Leaves.size() > pm_most_leaves)
      return std::nullopt;
    Result.Formula = Trips->str();
    if (MustBeExact && Trips->Text.empty() && isUInt<32>(Trips->Offset))
      Result.Constant = Trips->Offset;
    return std::move(Result);
  }

private:
  using MaybeSum = std::optional<Sum>;

  const SCEV *evolutionOf(const Value *V) {
    return View.Evolution.getSCEV(const_cast<Value *>(V));
  }

  void require(const Value *Condition, bool Outcome) {
    using namespace PatternMatch;
    const Value *A = nullptr;
    const Value *B = nullptr;
    if (!Required.insert(Condition).second)
      return;
    if (match(Condition, m_Not(m_Value(A)))) {
      require(A, !Outcome);
    } else if (Outcome
                   ? match(Condition, m_LogicalAnd(m_Value(A), m_Value(B)))
                   : match(Condition, m_LogicalOr(m_Value(A), m_Value(B)))) {
      require(A, Outcome);
      require(B, Outcome);
    } else if (const auto *Compare = dyn_cast<ICmpInst>(Condition)) {
      requireComparison(*Compare, Outcome);
    } else if (const Value *Rest =
                   requireWayInto(Condition, [&](const ConstantInt *Case) {
                     return Case->isOne() == Outcome;
                   })) {
      require(Rest, Outcome);
    }
  }

  /// `a && b`, and a `break` out of a scope, can end in a phi whose constants
  /// leave the loop. Returns what comes in on the one way that goes on.
  const Value *requireWayInto(const Value *Condition,
                              function_ref<bool(const ConstantInt *)> GoesOn) {
    const auto *Phi = dyn_cast<PHINode>(Condition);
    SmallVector<const BasicBlock *> Ways;
    if (Phi && L.contains(Phi) && !View.Loops.isLoopHeader(Phi->getParent()))
      for (const Use &Input : Phi->incoming_values())
        if (!isa<ConstantInt>(Input) || GoesOn(cast<ConstantInt>(Input)))
          Ways.push_back(Phi->getIncomingBlock(Input));
    if (Ways.size() != 1) {
      IsExact = false;
      return nullptr;
    }
    const DomTreeNode *Top =
        View.Dominators.getNode(Phi->getParent())->getIDom();
    for (const DomTreeNode *Node = View.Dominators.getNode(Ways[0]);
         Node && Node != Top; Node = Node->getIDom()) {
      const BasicBlock *Before = Node->getBlock()->getSinglePredecessor();
      if (!Before || View.Loops.getLoopFor(Before) != &L ||
          isa<SwitchInst>(Before->getTerminator()))
        IsExact = false;
      else if (const Value *Choice = conditionOf(*Before))
        require(Choice,
                Before->getTerminator()->getSuccessor(0) == Node->getBlock());
    }
    IsExact &= Ways[0] != Top->getBlock();
    const Value *Rest = Phi->getIncomingValueForBlock(Ways[0]);
    return isa<Constant>(Rest) ? nullptr : Rest;
  }

  void requireComparison(const ICmpInst &Compare, bool Outcome) {
    ICmpInst::Predicate Holds =
        Outcome ? Compare.getPredicate() : Compare.getInversePredicate();
    const Value *Counter = Compare.getOperand(0);
    const Value *Limit = Compare.getOperand(1);
    if (Changes.isInvariant(Counter)) {
      std::swap(Counter, Limit);
      Holds = ICmpInst::getSwappedPredicate(Holds);
    }
    Test = &Compare;
    const Bound Before = Result;
    const MaybeSum Passes =
        Changes.isInvariant(Limit) && Limit->getType()->isIntOrPtrTy()
            ? passesOf(withoutCasts(Counter), Holds, Limit)
            : std::nullopt;
    if (!Passes) {
      Result = Before;
      IsExact = false;
      return;
    }
    const Sum Own = extremum("max", {"", FinalTrip}, *Passes + FinalTrip);
    Result.IsAffine &= !Trips;
    Trips = Trips ? extremum("min", *Trips, Own) : Own;
  }

  /// What the value is computed from since the start of the trip.
  SmallPtrSet<const Value *, 8> sourcesInTrip(const Value *V) const {
    SmallPtrSet<const Value *, 8> Sources;
    SmallVector<const Value *> Pending = {V};
    while (!Pending.empty()) {
      const auto *I = dyn_cast<Instruction>(Pending.pop_back_val());
      if (I && L.contains(I) && Sources.insert(I).second &&
          (!isa<PHINode>(I) || I->getParent() != L.getHeader()))
        append_range(Pending, I->operand_values());
    }
    return Sources;
  }

  /// How often `Counter Holds Limit` is true; may be negative for never.
  MaybeSum passesOf(const Value *Counter, ICmpInst::Predicate Holds,
                    const Value *Limit) {
    // Narrower counters are meant to wrap, or have lost their sign in a cast.
    if (Counter->getType()->isIntegerTy() &&
        Counter->getType()->getIntegerBitWidth() < IntBits)
      return std::nullopt;
    // ScalarEvolution would follow other variables through all the loops that
    // they pass, and thousands of those overflow the stack.
    const auto Sources = sourcesInTrip(Counter);
    for (const PHINode &Phi : L.getHeader()->phis()) {
      if (Phi.getType() != Counter->getType() || !Sources.count(&Phi))
        continue;
      const auto *Recurrence = dyn_cast<SCEVAddRecExpr>(evolutionOf(&Phi));
      const auto Lead = numberIn(
          View.Evolution.getMinusSCEV(evolutionOf(Counter), evolutionOf(&Phi)));
      if (Lead && Recurrence && Recurrence->getLoop() == &L &&
          Recurrence->isAffine())
        return passesFrom(Phi.getIncomingValueForBlock(L.getLoopPreheader()),
                          *Lead, Recurrence->getOperand(1), Holds, Limit);
    }
    return std::nullopt;
  }

  /// The counter is first compared as `Start + Lead`.
  MaybeSum passesFrom(const Value *Start, int64_t Lead, const SCEV *Step,
                      ICmpInst::Predicate Holds, const Value *Limit) {
    const std::optional<int64_t> Stride = numberIn(Step);
    const bool Falls = Stride && *Stride < 0;
    const bool IsPointer = Start->getType()->isPointerTy();
    const bool Approaches =
        Falls ? ICmpInst::isGT(Holds) || ICmpInst::isGE(Holds)
              : ICmpInst::isLT(Holds) || ICmpInst::isLE(Holds);
    const bool Meets = Holds == ICmpInst::ICMP_NE && Stride &&
                       (IsPointer || std::abs(*Stride) == 1);
    if (!Approaches && !Meets)
      return std::nullopt;
    const bool IsSigned = !ICmpInst::isUnsigned(Holds);
    Sum Distance = (Falls ? difference(Start, Limit, IsSigned) + Lead
                          : difference(Limit, Start, IsSigned) + -Lead) +
                   ICmpInst::isTrueWhenEqual(Holds);
    if (Stride && std::abs(*Stride) == 1)
      return Distance;
    const MaybeSum Size =
        Stride ? Sum{"", std::abs(*Stride)} : formOf(Step, true, 0);
    if (!Size)
      return std::nullopt;
    Result.IsAffine &= IsPointer; // Its step is just an element's size.
    return quotient(Distance + *Size + -1, *Size);
  }

  /// Two variables make one leaf, since their largest values may not coincide.
  Sum difference(const Value *High, const Value *Low, bool IsSigned) {
    if (High->getType() == Low->getType())
      if (const auto Number = numberIn(
              View.Evolution.getMinusSCEV(evolutionOf(High), evolutionOf(Low)));
          Number && !isa<ConstantInt>(High))
        return {"", *Number};
    const std::optional<int64_t> From = numberIn(evolutionOf(Low), IsSigned);
    if (!From || High->getType()->isPointerTy())
      return leaf(High, Low, IsSigned);
    const Bound Before = Result;
    if (const MaybeSum Form = formOf(evolutionOf(High), IsSigned, 0);
        Form && Result.Leaves.size() <= pm_most_leaves)
      return *Form + -*From;
    Result = Before;
    return leaf(High, nullptr, IsSigned) + -*From;
  }

  Sum leaf(const Value *Plus, const Value *Minus, bool IsSigned) {
    std::vector<Leaf> &Leaves = Result.Leaves;
    const auto Index =
        find_if(Leaves,
                [&](const Leaf &Known) {
                  return Known.Plus == Plus && Known.Minus == Minus;
                }) -
        Leaves.begin();
    if (static_cast<size_t>(Index) == Leaves.size())
      Leaves.push_back({Plus, Minus, IsSigned, Test});
    return {"x" + std::to_string(Index)};
  }

  MaybeSum formOf(const SCEV *S, bool IsSigned, unsigned Depth) {
    if (Depth > DeepestFormula || !S->getType()->isIntegerTy())
      return std::nullopt;
    if (const auto Number = numberIn(S, IsSigned))
      return Sum{"", *Number};
    if (const auto *Cast = dyn_cast<SCEVIntegralCastExpr>(S)) {
      // A cut to fewer bits than an int's stands for a remainder.
      if (S->getType()->getIntegerBitWidth() < IntBits)
        return std::nullopt;
      return formOf(Cast->getOperand(0), !isa<SCEVZeroExtendExpr>(S), Depth);
    }
    if (const auto *Division = dyn_cast<SCEVUDivExpr>(S))
      return combine("/", Division->getLHS(), Division->getRHS(), Depth);
    if (const auto *Opaque = dyn_cast<SCEVUnknown>(S))
      return formOfValue(Opaque->getValue(), IsSigned, Depth);
    if (!isa<SCEVCommutativeExpr>(S))
      return std::nullopt;
    return formOfOperation(*cast<SCEVCommutativeExpr>(S), IsSigned, Depth);
  }

  MaybeSum formOfOperation(const SCEVCommutativeExpr &S, bool IsSigned,
                           unsigned Depth) {
    const bool IsUnsigned = isa<SCEVUMinExpr, SCEVUMaxExpr>(S);
    MaybeSum Whole;
    for (const SCEV *Operand : S.operands()) {
      const MaybeSum Part =
          formOf(Operand, isa<SCEVConstant>(Operand) ? !IsUnsigned : IsSigned,
                 Depth + 1);
      if (!Part ||
          (isa<SCEVMulExpr>(S) && Part->Text.empty() && Part->Offset < 0))
        return std::nullopt;
      if (!Whole)
        Whole = Part;
      else if (isa<SCEVAddExpr>(S))
        Whole = *Whole + *Part;
      else if (isa<SCEVMulExpr>(S))
        Whole = Sum{Whole->factor() + "*" + Part->factor()};
      else
        Whole = extremum(isa<SCEVSMinExpr, SCEVUMinExpr>(S) ? "min" : "max",
                         *Part, *Whole);
    }
    Result.IsAffine &= !isa<SCEVMinMaxExpr>(S);
    return Whole;
  }

  /// Looks into what ScalarEvolution does not: signed division, and std::min.
  MaybeSum formOfValue(const Value *V, bool IsSigned, unsigned Depth) {
    using namespace PatternMatch;
    const Value *A = nullptr;
    const Value *B = nullptr;
    const APInt *Shift = nullptr;
    if (const auto *Parameter = dyn_cast<Argument>(V))
      if (const Value *Passed = constantAtEveryCall(*Parameter))
        return formOf(evolutionOf(Passed), IsSigned, Depth + 1);
    if (match(V, m_SDiv(m_Value(A), m_Value(B))))
      return combine("/", evolutionOf(A), evolutionOf(B), Depth);
    if (match(V, m_AShr(m_Value(A), m_APInt(Shift))) && Shift->ult(31))
      return combine("/", evolutionOf(A),
                     View.Evolution.getConstant(
                         V->getType(), uint64_t{1} << Shift->getZExtValue()),
                     Depth);
    if (match(V, m_Load(m_Value(A)))) {
      if (const Value *Stored = valueAt(A, V->getType()))
        return formOf(evolutionOf(Stored), IsSigned, Depth + 1);
      const auto *Call = dyn_cast<CallBase>(A);
      const Function *Callee = Call ? calleeOf(*Call) : nullptr;
      if (const char *Name = Callee ? stdExtremum(*Callee) : nullptr) {
        A = valueAt(Call->getArgOperand(0), V->getType());
        B = valueAt(Call->getArgOperand(1), V->getType());
        if (A && B)
          return combine(Name, evolutionOf(A), evolutionOf(B), Depth);
      }
    }
    return leaf(V, nullptr, IsSigned);
  }

  /// What a variable holds at the test, if it is set only once.
  const Value *valueAt(const Value *Variable, const Type *Expected) const {
    const StoreInst *Store = onlyStoreTo(Variable);
    return Store && Store->getValueOperand()->getType() == Expected &&
                   View.Dominators.dominates(Store, Test)
               ? Store->getValueOperand()
               : nullptr;
  }

  MaybeSum combine(StringRef Operation, const SCEV *Left, const SCEV *Right,
                   unsigned Depth) {
    const MaybeSum A = formOf(Left, true, Depth + 1);
    const MaybeSum B = formOf(Right, true, Depth + 1);
    if (!A || !B)
      return std::nullopt;
    Result.IsAffine = false;
    return Operation == "/" ? quotient(*A, *B) : extremum(Operation, *A, *B);
  }

  const Loop &L;
  SsaView &View;
  Variance &Changes;
  Bound Result;
  MaybeSum Trips;
  bool IsExact = true; ///< Every test so far is part of `Trips`.
  SmallPtrSet<const Value *, 8> Required;
  const Instruction *Test = nullptr;
  int64_t FinalTrip = 0;
};

} // namespace

std::optional<Bound> findBound(const Loop &L, TripKind Kind, SsaView &View,
                               Variance &Changes) {
  if (Kind == TripKind::Unknown || !L.getLoopPreheader())
    return std::nullopt;
  BoundFinder Finder(L, View, Changes);
  SmallVector<const BasicBlock *> Exits = Changes.warmExits();
  // A solver may abort when it reaches its limit.
  if (Kind == TripKind::Data && L.isLoopExiting(L.getHeader()) &&
      !is_contained(Exits, L.getHeader()))
    Exits.push_back(L.getHeader());
  for (const BasicBlock *Exiting : Exits)
    Finder.addExit(*Exiting);
  return std::move(Finder).finish(Kind == TripKind::Fixed);
}

} // namespace pm
