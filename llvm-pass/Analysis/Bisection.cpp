// A binary search over n elements makes as many trips as n has bits, or one
// fewer. Counting the bits costs nothing on each trip, and leaves the data out
// of the count.

#include "Analysis/Bisection.h"

#include "Analysis/Shape.h"

#include "llvm/Analysis/LoopInfo.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/PatternMatch.h"

using namespace llvm;

namespace pm {

/// The header's test that an integer is positive, if nothing else ends the
/// loop.
static const ICmpInst *testOfLength(const Loop &L) {
  using namespace PatternMatch;
  const ICmpInst *Test = testAtEnd(*L.getHeader());
  if (!Test || L.getExitingBlock() != L.getHeader() ||
      !L.contains(L.getHeader()->getTerminator()->getSuccessor(0)))
    return nullptr;
  return match(Test->getOperand(1), m_ZeroInt()) &&
                 Test->getOperand(0)->getType()->isIntegerTy() &&
                 (ICmpInst::isGT(Test->getPredicate()) ||
                  Test->getPredicate() == ICmpInst::ICMP_NE)
             ? Test
             : nullptr;
}

/// Whether the value is what lies to one side of the middle. A signed half has
/// fewer bits only if the loop's test keeps out negative lengths.
static bool isHalfOf(Value *V, const Value *Length, bool IsPositive) {
  using namespace PatternMatch;
  const auto Whole = m_Specific(Length);
  const auto IsSideOf = [&](const auto &Half) {
    return match(V, Half) || match(V, m_Sub(m_Sub(Whole, Half), m_One())) ||
           match(V, m_Sub(Whole, m_c_Add(Half, m_One())));
  };
  const auto Two = m_SpecificInt(2);
  return IsSideOf(m_CombineOr(m_LShr(Whole, m_One()), m_UDiv(Whole, Two))) ||
         (IsPositive &&
          IsSideOf(m_CombineOr(m_AShr(Whole, m_One()), m_SDiv(Whole, Two))));
}

bool halvesLength(const Loop &L) {
  const ICmpInst *Test = testOfLength(L);
  auto *Length = Test ? dyn_cast<PHINode>(Test->getOperand(0)) : nullptr;
  if (!Length || Length->getParent() != L.getHeader() || !L.isInnermost())
    return false;
  SmallVector<Value *> Pending;
  for (const Use &Next : Length->incoming_values())
    if (L.contains(Length->getIncomingBlock(Next)))
      Pending.push_back(Next);
  SmallPtrSet<const Value *, 8> Seen;
  while (!Pending.empty()) {
    Value *Next = Pending.pop_back_val();
    if (!Seen.insert(Next).second)
      continue;
    auto *Join = dyn_cast<PHINode>(Next);
    if (Join && Join->getParent() != L.getHeader() && L.contains(Join))
      append_range(Pending, Join->incoming_values());
    else if (auto *Choice = dyn_cast<SelectInst>(Next))
      Pending.append({Choice->getTrueValue(), Choice->getFalseValue()});
    else if (!isHalfOf(Next, Length, Test->isSigned()))
      return false;
  }
  return true;
}

Value *expandHalvings(const Loop &L) {
  const ICmpInst *Test = testOfLength(L);
  if (!Test || !L.getLoopPreheader())
    return nullptr;
  IRBuilder<> B(L.getLoopPreheader()->getTerminator());
  Value *Length = Test->getOperand(0);
  Type *Integer = Length->getType();
  if (const auto *Carried = dyn_cast<PHINode>(Length))
    Length = Carried->getIncomingValueForBlock(L.getLoopPreheader());
  else if (auto *Variable =
               dyn_cast_or_null<AllocaInst>(getLoadStorePointerOperand(Length)))
    Length = B.CreateLoad(Integer, Variable);
  else
    return nullptr;
  const unsigned Width = Integer->getIntegerBitWidth();
  if (!Test->isSigned() || !isPowerOf2_32(Width))
    return B.CreateSub(
        ConstantInt::get(Integer, Width),
        B.CreateBinaryIntrinsic(Intrinsic::ctlz, Length, B.getFalse()));
  // The place of the top bit of 2n + 1, for which x86 needs no branch.
  Length = B.CreateBinaryIntrinsic(Intrinsic::smax, Length,
                                   ConstantInt::get(Integer, 0));
  return B.CreateXor(
      B.CreateBinaryIntrinsic(
          Intrinsic::ctlz, B.CreateOr(B.CreateShl(Length, 1), 1), B.getTrue()),
      Width - 1);
}

} // namespace pm
