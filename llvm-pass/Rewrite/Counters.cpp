#include "Rewrite/Counters.h"

#include "Analysis/PollPlan.h"
#include "Analysis/Promotion.h"
#include "Analysis/Selection.h"
#include "Rewrite/Polls.h"

#include "llvm/IR/InstIterator.h"
#include "llvm/IR/MDBuilder.h"
#include "llvm/IR/Module.h"

using namespace llvm;

namespace pm {
namespace {

constexpr const char *CounterType = "PriorModel counter";

/// The root of the type tree that the function's accesses are tagged with.
MDNode *aliasRootOf(Function &F) {
  for (const Instruction &I : instructions(F)) {
    const MDNode *Tag = I.getMetadata(LLVMContext::MD_tbaa);
    if (!Tag || Tag->getNumOperands() < 3)
      continue;
    auto *Type = dyn_cast<MDNode>(Tag->getOperand(1));
    while (Type && Type->getNumOperands() > 1 &&
           isa<MDString>(Type->getOperand(0)))
      Type = dyn_cast<MDNode>(Type->getOperand(1));
    return Type && Type->getNumOperands() == 1 ? Type : nullptr;
  }
  return nullptr;
}

/// A type beside `char`, so that counters alias nothing of the program's.
MDNode *counterAliasTag(Function &F) {
  MDBuilder Metadata(F.getContext());
  MDNode *Root = aliasRootOf(F);
  if (!Root) // It may yet be inlined into code that has tags.
    Root = Metadata.createTBAARoot(
        F.getName().contains("_Z") ? "Simple C++ TBAA" : "Simple C/C++ TBAA");
  MDNode *Type = Metadata.createTBAAScalarTypeNode(CounterType, Root);
  return Metadata.createTBAAStructTagNode(Type, Type, 0);
}

/// Integer arithmetic raises no floating-point flag. A float that is not
/// positive and normal gives some number that no law fits.
Value *bitsOfDouble(Builder &B, Value *Real, bool Negated) {
  constexpr uint64_t MoreMantissaBits = 52 - 23;
  constexpr uint64_t MoreBias = uint64_t{1023 - 127} << 52U;
  Value *Bits = B.CreateBitCast(
      Real, B.getIntNTy(Real->getType()->getScalarSizeInBits()));
  if (Real->getType()->isFloatTy())
    Bits = B.CreateAdd(
        B.CreateShl(B.CreateZExt(Bits, B.getInt64Ty()), MoreMantissaBits),
        B.getInt64(MoreBias));
  return Negated ? B.CreateXor(Bits, uint64_t{1} << 63U) : Bits;
}

class CounterWriter {
public:
  CounterWriter(const Shape &Flow, const Selection &Chosen,
                CounterSource Source, bool AskOncePerNest)
      : Flow(Flow), Source(Source), AskOncePerNest(AskOncePerNest),
        AliasTag(counterAliasTag(Flow.Body)) {
    for (const Loop *Nest : Flow.Loops)
      openLargeNests(*Nest);
    for (BasicBlock *Block : Flow.Order) {
      const Loop *L = Flow.Loops.getLoopFor(Block);
      for (const CallBase *Call : callsIn(*Block)) {
        const bool Clocks = leadsToClock(*Call, Chosen);
        if (!Clocks &&
            (isHook(*Call) || isPollMark(*Call) || !Chosen.mayEscape(*Call)))
          continue;
        for (const Loop *Open = L; Open; Open = Open->getParentLoop()) {
          OpenLoops.insert(Open);
          if (Clocks)
            Observed.insert(Open);
        }
      }
    }
  }

  void keepInMemory() {
    for (const Loop *L : Flow.Loops.getLoopsInPreorder()) {
      OpenLoops.insert(L);
      Observed.insert(L);
    }
    Observed.insert(nullptr); // The code outside loops.
  }

  /// Lets registers start from the counters and replace them. Once inlined, a
  /// loop then counts on in its caller's register and adds nothing after it.
  void countOn() { CountsOn = true; }

  void write(const Increment &Step) {
    Builder B(Step.Before);
    Value *Amount = B.getInt64(Step.Amount);
    if (Step.Length)
      Amount =
          B.CreateMul(B.CreateZExtOrTrunc(Step.Length, B.getInt64Ty()), Amount);
    update(B, Step.Ahead, Step.Counter, Amount, Update::Add);
  }

  void write(const Sample &Step) {
    Builder B(Step.Before);
    const auto Widen = [&](Value *V) {
      if (V->getType()->isFloatingPointTy())
        return bitsOfDouble(B, V, /*Negated=*/Step.IsSigned);
      return V->getType()->isPointerTy()
                 ? B.CreatePtrToInt(V, B.getInt64Ty())
                 : B.CreateIntCast(V, B.getInt64Ty(), Step.IsSigned);
    };
    Value *Number = Widen(Step.Plus);
    if (Step.Minus)
      Number = B.CreateSub(Number, Widen(Step.Minus));
    Maxima.insert(Step.Slot);
    // The program may not use the value, which may then be undefined.
    update(B, Step.Ahead, Step.Slot,
           B.CreateXor(B.CreateFreeze(Number), PM_LEAF_BIAS),
           Step.IsSteady ? Update::Replace : Update::Raise);
  }

  /// Keeps the optimiser from moving counts into registers that no poll shows.
  void observe(const Poll &Step) {
    if (OpenLoops.count(Step.Within) &&
        any_of(*Step.Within,
               [&](const Loop *Inner) { return !Flow.fixedTrips(Inner); }))
      Observed.insert(Step.Within);
  }

  void write(const Poll &Step) {
    const Loop &L = *Step.Within;
    if (Step.InStrips) {
      Builder B(L.getLoopPreheader()->getTerminator());
      markStrips(B, L, countersAt(B, &L), Step.Slot, heldIn(B, Step));
      return;
    }
    SmallVector<BasicBlock *> Latches;
    L.getLoopLatches(Latches);
    for (BasicBlock *Latch : Latches) {
      Builder B(Latch->getTerminator());
      markPoll(B, countersAt(B, &L), Step.Slot, heldIn(B, Step));
    }
  }

  void finish() {
    SmallVector<AllocaInst *> All;
    for (const auto &[L, OfLoop] : Registers) {
      SmallVector<BasicBlock *> Exits;
      L->getUniqueExitBlocks(Exits);
      for (BasicBlock *Exit : Exits)
        if (!Exit->isEHPad()) // Nothing in a closed loop throws.
          flush(*Exit, *L, OfLoop);
      append_range(All, make_second_range(OfLoop));
    }
    promoteVariables(All);
  }

private:
  using RegistersByCounter = MapVector<unsigned, AllocaInst *>;

  /// How a value goes into a register. Memory is only added to or raised.
  enum class Update { Add, Raise, Replace };

  static Value *combine(Builder &B, Value *Old, Value *New, Update How) {
    if (How == Update::Raise)
      return B.CreateBinaryIntrinsic(Intrinsic::umax, Old, New);
    return How == Update::Add ? B.CreateAdd(Old, New) : New;
  }

  /// Each poll and exit of a nest handles all its registers, so a large nest
  /// leaves them to its inner loops. Returns the number of its counted loops.
  unsigned openLargeNests(const Loop &L) {
    constexpr unsigned MostLoops = 16;
    unsigned Counted = !Flow.fixedTrips(&L);
    for (const Loop *Inner : L)
      Counted += openLargeNests(*Inner);
    if (Counted > MostLoops)
      OpenLoops.insert(&L);
    return Counted;
  }

  /// What happens just ahead of a loop shares its registers and its lookup.
  void update(Builder &B, const Loop *Ahead, unsigned Slot, Value *Amount,
              Update How) {
    const Loop *L = Ahead ? Ahead : Flow.Loops.getLoopFor(B.GetInsertBlock());
    const Loop *Closed = outermostClosedLoop(L);
    if (!Closed) {
      updateMemory(B, countersAt(B, L), Slot, Amount);
      return;
    }
    AllocaInst *&Register = Registers[Closed][Slot];
    if (!Register) {
      Register = Builder(&*Flow.Body.getEntryBlock().begin())
                     .CreateAlloca(B.getInt64Ty(), nullptr, "pm.count");
      Builder Start(Closed->getLoopPreheader()->getTerminator());
      Value *First = B.getInt64(0);
      if (continues(Slot))
        First = loadCounter(Start,
                            addressOf(Start, countersAt(Start, Closed), Slot));
      Start.CreateStore(First, Register);
    }
    B.CreateStore(
        combine(B, B.CreateLoad(B.getInt64Ty(), Register), Amount, How),
        Register);
  }

  /// The slots and values of the nest's registers, with the loop's trips last.
  SmallVector<Value *> heldIn(Builder &B, const Poll &Step) {
    SmallVector<Value *> Held;
    const auto Found = Registers.find(outermostClosedLoop(Step.Within));
    if (Found == Registers.end())
      return Held;
    for (const bool Trips : {false, true})
      for (const auto &[Slot, Register] : Found->second)
        if ((Slot == Step.Counter) == Trips)
          Held.append(
              {B.getInt32(Slot + (Maxima.count(Slot) ? pm_no_slot + 1U : 0)),
               B.CreateLoad(B.getInt64Ty(), Register)});
    return Held;
  }

  static bool isHook(const CallBase &Call) {
    const Function *Callee = calleeOf(Call);
    return Callee && Callee->getName().find(HookPrefix) == 0;
  }

  [[nodiscard]] const Loop *outermostClosedLoop(const Loop *L) const {
    const Loop *Closed = nullptr;
    for (; L && !OpenLoops.count(L); L = L->getParentLoop())
      if (L->getLoopPreheader() && L->hasDedicatedExits())
        Closed = L;
    return Closed;
  }

  Value *countersAt(Builder &B, const Loop *Nest) {
    while (Nest && Nest->getParentLoop())
      Nest = Nest->getParentLoop();
    if (!AskOncePerNest || !Nest || !Nest->getLoopPreheader())
      return Source(B);
    Value *&Known = NestCounters[Nest];
    if (!Known) {
      Builder BeforeNest(Nest->getLoopPreheader()->getTerminator());
      Known = Source(BeforeNest);
    }
    return Known;
  }

  [[nodiscard]] bool continues(unsigned Slot) const {
    return CountsOn && !Maxima.count(Slot);
  }

  static Value *addressOf(Builder &B, Value *Counters, unsigned Slot) {
    return B.CreateConstInBoundsGEP1_32(B.getInt64Ty(), Counters, Slot);
  }

  Value *loadCounter(Builder &B, Value *Address) {
    LoadInst *Load = B.CreateLoad(B.getInt64Ty(), Address);
    Load->setMetadata(LLVMContext::MD_tbaa, AliasTag);
    return Load;
  }

  void storeCounter(Builder &B, Value *Count, Value *Address) {
    B.CreateStore(Count, Address,
                  Observed.count(Flow.Loops.getLoopFor(B.GetInsertBlock())))
        ->setMetadata(LLVMContext::MD_tbaa, AliasTag);
  }

  void updateMemory(Builder &B, Value *Counters, unsigned Slot, Value *Amount) {
    Value *Address = addressOf(B, Counters, Slot);
    storeCounter(B,
                 combine(B, loadCounter(B, Address), Amount,
                         Maxima.count(Slot) ? Update::Raise : Update::Add),
                 Address);
  }

  void flush(BasicBlock &Exit, const Loop &Left,
             const RegistersByCounter &OfLoop) {
    Builder B(&*Exit.getFirstInsertionPt());
    Value *Counters =
        countersAt(B, CountsOn ? &Left : Flow.Loops.getLoopFor(&Exit));
    for (const auto &[Slot, Register] : OfLoop) {
      Value *Count = B.CreateLoad(B.getInt64Ty(), Register);
      if (continues(Slot))
        storeCounter(B, Count, addressOf(B, Counters, Slot));
      else
        updateMemory(B, Counters, Slot, Count);
    }
  }

  const Shape &Flow;
  CounterSource Source;
  bool AskOncePerNest;
  bool CountsOn = false;
  MDNode *AliasTag;
  SmallPtrSet<const Loop *, 8> OpenLoops;
  SmallPtrSet<const Loop *, 8> Observed; ///< A probe may stop in these.
  DenseSet<unsigned> Maxima;             ///< The slots that hold leaves.
  MapVector<const Loop *, RegistersByCounter> Registers;
  DenseMap<const Loop *, Value *> NestCounters;
};

} // namespace

void insertCounters(const FunctionFacts &Facts, const Selection &Chosen,
                    ArrayRef<Increment> Increments, ArrayRef<Sample> Samples,
                    ArrayRef<Poll> Polls, CounterSource Source,
                    bool AskOncePerNest, bool AreOwn) {
  if (Increments.empty() && Samples.empty())
    return;
  CounterWriter Writer(*Facts.Flow, Chosen, Source, AskOncePerNest);
  if (Facts.countsInMemory())
    Writer.keepInMemory();
  // A poll adds the registers to the counters.
  if (AreOwn && AskOncePerNest && !Facts.Timed && Polls.empty())
    Writer.countOn();
  for (const Poll &Step : Polls)
    Writer.observe(Step);
  for (const Increment &Step : Increments)
    Writer.write(Step);
  for (const Sample &Step : Samples)
    Writer.write(Step);
  for (const Poll &Step : Polls)
    Writer.write(Step);
  Writer.finish();
}

bool accessesCounter(const Instruction &I) {
  const MDNode *Tag = I.getMetadata(LLVMContext::MD_tbaa);
  const auto *Type = Tag ? dyn_cast<MDNode>(Tag->getOperand(0)) : nullptr;
  const auto *Name = Type ? dyn_cast<MDString>(Type->getOperand(0)) : nullptr;
  return Name && Name->getString() == CounterType;
}

SmallVector<StoreInst *> counterStoresIn(Function &F) {
  SmallVector<StoreInst *> Stores;
  for (Instruction &I : instructions(F))
    if (isa<StoreInst>(I) && accessesCounter(I))
      Stores.push_back(cast<StoreInst>(&I));
  return Stores;
}

} // namespace pm
