#include "Rewrite/Polls.h"

#include "Analysis/CurrentPath.h"
#include "Analysis/Selection.h"
#include "Rewrite/RareCalls.h"
#include "Rewrite/Strips.h"

#include "llvm/Analysis/ScalarEvolution.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/MDBuilder.h"
#include "llvm/IR/Module.h"
#include "llvm/Transforms/Utils/BasicBlockUtils.h"
#include "llvm/Transforms/Utils/Local.h"
#include "llvm/Transforms/Utils/LoopUtils.h"

using namespace llvm;

namespace pm {
namespace {

/// Takes the arguments of pm_rt_poll.
constexpr const char *PollMark = "pm.poll";
enum PollOperand : unsigned { PollCounters, PollSlot };

/// Takes a tag that its loop has too, the loop's trips or 0 while they are
/// unknown, and then the same.
constexpr const char *StripsMark = "pm.strips";
enum StripsOperand : unsigned { StripsTag, StripsTrips, StripsFirstOfPoll };

bool isMark(const Instruction &I, StringRef Name) {
  const auto *Call = dyn_cast<CallInst>(&I);
  const Function *Callee = Call ? Call->getCalledFunction() : nullptr;
  return Callee && Callee->getName() == Name;
}

std::vector<CallBase *> marksIn(Function &F, StringRef Name) {
  std::vector<CallBase *> Marks = callsIn(F);
  erase_if(Marks, [&](const CallBase *Call) { return !isMark(*Call, Name); });
  return Marks;
}

CallInst *callMark(Builder &B, StringRef Name, ArrayRef<Value *> Arguments) {
  CallInst *Call =
      B.CreateCall(B.GetInsertBlock()->getModule()->getOrInsertFunction(
                       Name, FunctionType::get(B.getVoidTy(), true)),
                   Arguments);
  Call->setDoesNotThrow();
  return Call;
}

void addMark(Builder &B, StringRef Name, SmallVector<Value *> Arguments,
             Value *Counters, unsigned Slot, ArrayRef<Value *> Held) {
  Arguments.append({Counters, B.getInt32(Slot), B.getInt32(Held.size() / 2)});
  append_range(Arguments, Held);
  CallInst *Call = callMark(B, Name, Arguments);
  Call->setOnlyAccessesInaccessibleMemory();
  Call->addFnAttr(Attribute::WillReturn);
  // The arguments must not count against inlining.
  Call->addFnAttr(Attribute::get(B.getContext(), "call-inline-cost", "0"));
}

using MarksByTag = DenseMap<const Value *, SmallVector<CallInst *, 1>>;

/// The nearest mark ahead of the loop that has its tag, or null.
CallInst *stripsMarkOf(const Loop &L, const MarksByTag &Marks,
                       const DominatorTree &Dominators) {
  const MDNode *Tag = findOptionMDForLoop(&L, StripsMark);
  if (!Tag || !L.isInnermost())
    return nullptr;
  CallInst *Nearest = nullptr;
  for (CallInst *Mark :
       Marks.lookup(mdconst::extract<ConstantInt>(Tag->getOperand(1))))
    if (Dominators.properlyDominates(Mark->getParent(), L.getHeader()) &&
        (!Nearest || Dominators.dominates(Nearest, Mark)))
      Nearest = Mark;
  return Nearest;
}

/// Whether the loop does so little that it could be vectorised.
bool isTight(const Loop &L) {
  return L.isInnermost() && all_of(L.blocks(), [](const BasicBlock *Block) {
           return all_of(*Block, [](const Instruction &I) {
             if (const auto *Copy = dyn_cast<MemIntrinsic>(&I))
               return isa<Constant>(Copy->getLength());
             const auto *Call = dyn_cast<CallBase>(&I);
             return Call ? isa<IntrinsicInst>(Call) || isPollMark(*Call) ||
                               Call->doesNotAccessMemory()
                         : !I.isVolatile() && !I.isAtomic();
           });
         });
}

/// Had that shown before inlining, the loop would count as straight code.
bool isShort(const Loop &L, ScalarEvolution &Evolution) {
  const unsigned Trips =
      L.isInnermost() ? Evolution.getSmallConstantMaxTripCount(&L) : 0;
  return Trips && Trips <= Shape::LongestFixedNest;
}

/// Whether the mark's own loop is gone, and it lies in one of a caller's.
bool isInCallersLoop(const CallBase &Mark, const Loop &L) {
  const Value *Counters = Mark.getArgOperand(PollCounters);
  return hookOf(*Counters) == "enter" && L.contains(cast<CallInst>(Counters));
}

/// Inlining and unrolling may have made a tight or short loop of one that
/// polls.
void dropTightPolls(Function &F, FunctionAnalysisManager &Analyses) {
  const auto &Loops = Analyses.getResult<LoopAnalysis>(F);
  auto &Evolution = Analyses.getResult<ScalarEvolutionAnalysis>(F);
  for (CallBase *Mark : marksIn(F, PollMark)) {
    const Loop *L = Loops.getLoopFor(Mark->getParent());
    if (!L || isInCallersLoop(*Mark, *L) || isTight(*L) ||
        isShort(*L, Evolution))
      Mark->eraseFromParent();
  }
}

/// The loops that have a mark, each with a preheader.
SmallVector<std::pair<Loop *, CallInst *>>
markedLoops(Function &F, FunctionAnalysisManager &Analyses) {
  auto &Loops = Analyses.getResult<LoopAnalysis>(F);
  auto &Dominators = Analyses.getResult<DominatorTreeAnalysis>(F);
  MarksByTag Marks;
  for (CallBase *Mark : marksIn(F, StripsMark))
    Marks[Mark->getArgOperand(StripsTag)].push_back(cast<CallInst>(Mark));
  SmallVector<std::pair<Loop *, CallInst *>> Marked;
  for (Loop *L : Loops.getLoopsInPreorder())
    if (CallInst *Mark = stripsMarkOf(*L, Marks, Dominators))
      if (L->getLoopPreheader() ||
          InsertPreheaderForLoop(L, &Dominators, &Loops, nullptr, false))
        Marked.emplace_back(L, Mark);
  return Marked;
}

/// `if (--counters[slot] < 0) pm_rt_poll(...)`
void emitPoll(Instruction *Before, ArrayRef<Value *> Arguments,
              RareCalls &Rarely, RareCalls::Preparation Prepare = nullptr) {
  Builder B(Before);
  Value *Address = B.CreateInBoundsGEP(B.getInt64Ty(), Arguments[PollCounters],
                                       Arguments[PollSlot]);
  Value *Left =
      B.CreateAdd(B.CreateLoad(B.getInt64Ty(), Address), B.getInt64(-1));
  B.CreateStore(Left, Address);
  B.SetInsertPoint(SplitBlockAndInsertIfThen(
      B.CreateICmpSLT(Left, B.getInt64(0)), Before, false,
      MDBuilder(B.getContext()).createBranchWeights(1, 1U << 20U)));
  Type *Fixed[] = {Arguments[PollCounters]->getType(), B.getInt32Ty(),
                   B.getInt32Ty()};
  Rarely.call(B, "poll", FunctionType::get(B.getVoidTy(), Fixed, true),
              Arguments, Prepare);
}

/// Takes the loop's trips, its iterations and those done from the end of a
/// poll's arguments, and adds the trips done to the last that remains.
void addTripsDone(Builder &B, SmallVectorImpl<Value *> &Arguments) {
  Value *Done = Arguments.pop_back_val();
  Value *Iterations = Arguments.pop_back_val();
  // An iteration now makes several trips, and other loops the few left over.
  Value *Factor = B.CreateUDiv(Arguments.pop_back_val(), Iterations);
  Arguments.back() = B.CreateAdd(Arguments.back(), B.CreateMul(Factor, Done));
}

void pollInStrips(Function &F, FunctionAnalysisManager &Analyses,
                  RareCalls &Rarely) {
  auto &Evolution = Analyses.getResult<ScalarEvolutionAnalysis>(F);
  // All are analysed before the first changes the control flow.
  SmallVector<std::pair<StripPlan, CallInst *>> Plans;
  for (const auto &[L, Mark] : markedLoops(F, Analyses))
    if (const std::optional<StripPlan> Plan = planStrips(*L, Evolution))
      Plans.emplace_back(*Plan, Mark);
  for (const auto &[Plan, Mark] : Plans) {
    const Strips Made = stripMine(Plan);
    SmallVector<Value *> Arguments(drop_begin(Mark->args(), StripsFirstOfPoll));
    Arguments.append(
        {Mark->getArgOperand(StripsTrips), Made.Iterations, Made.Done});
    emitPoll(Made.Between, Arguments, Rarely, addTripsDone);
  }
}

/// For a function that has been optimised.
void expandStrips(Function &F, FunctionAnalysisManager &Analyses,
                  RareCalls &Rarely) {
  Analyses.invalidate(F, PreservedAnalyses::none());
  // With ThinLTO the vectoriser is yet to run, and no trips are known.
  dropTightPolls(F, Analyses);
  for (CallBase *Mark : marksIn(F, StripsMark))
    if (Mark->getArgOperand(StripsTrips) ==
        ConstantInt::get(Type::getInt64Ty(F.getContext()), 0))
      Mark->eraseFromParent();
  pollInStrips(F, Analyses, Rarely);
  for (CallBase *Mark : marksIn(F, StripsMark)) {
    Value *Trips = Mark->getArgOperand(StripsTrips);
    Mark->eraseFromParent();
    RecursivelyDeleteTriviallyDeadInstructions(Trips);
  }
}

} // namespace

void markPoll(Builder &B, Value *Counters, unsigned Slot,
              ArrayRef<Value *> Held) {
  addMark(B, PollMark, {}, Counters, Slot, Held);
}

void markStrips(Builder &B, const Loop &L, Value *Counters, unsigned Slot,
                ArrayRef<Value *> Held) {
  // Loops of other functions may have the same slot, but their marks cannot
  // come between an innermost loop and its own.
  addStringMetadataToLoop(const_cast<Loop *>(&L), StripsMark, Slot);
  addMark(B, StripsMark, {B.getInt32(Slot), B.getInt64(0)}, Counters, Slot,
          Held);
}

bool isPollMark(const CallBase &Call) {
  return isMark(Call, PollMark) || isMark(Call, StripsMark);
}

bool preparePolls(Function &F, FunctionAnalysisManager &Analyses) {
  if (F.hasOptNone() ||
      none_of(callsIn(F), [](CallBase *Call) { return isPollMark(*Call); }))
    return false;
  dropTightPolls(F, Analyses);
  const std::vector<CallBase *> Early = marksIn(F, StripsMark);
  auto &Evolution = Analyses.getResult<ScalarEvolutionAnalysis>(F);
  // Inlined loops may share a tag, and not all of them keep their mark.
  unsigned Tag = pm_no_slot;
  for (const auto &[L, Mark] : markedLoops(F, Analyses)) {
    Value *Repeats = expandRepeats(*L, Evolution);
    if (!Repeats)
      continue;
    Builder B(L->getLoopPreheader()->getTerminator());
    Instruction *Informed = Mark->clone();
    Informed->setOperand(StripsTrips, B.CreateAdd(Repeats, B.getInt64(1)));
    Informed->setOperand(StripsTag, B.getInt32(--Tag));
    addStringMetadataToLoop(L, StripsMark, Tag);
    B.Insert(Informed);
  }
  for (CallBase *Mark : Early)
    Mark->eraseFromParent();
  return true;
}

void expandPolls(Module &M, FunctionAnalysisManager &Analyses) {
  for (Function &F : M) {
    if (none_of(callsIn(F), [](CallBase *Call) { return isPollMark(*Call); }))
      continue;
    RareCalls Rarely(F);
    // Such a function has strips only from what was inlined into it.
    if (!F.hasOptNone() || !marksIn(F, StripsMark).empty())
      expandStrips(F, Analyses, Rarely);
    for (CallBase *Mark : marksIn(F, PollMark)) {
      emitPoll(Mark, SmallVector<Value *>(Mark->args()), Rarely);
      Mark->eraseFromParent();
    }
    Analyses.invalidate(F, PreservedAnalyses::none());
  }
  for (const char *Name : {PollMark, StripsMark})
    if (Function *Mark = M.getFunction(Name); Mark && Mark->use_empty())
      Mark->eraseFromParent();
}

} // namespace pm
