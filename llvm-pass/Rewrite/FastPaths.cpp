/// Inline caching: each call path remembers some of its children, and code
/// finds its own at an index that the runtime gives its function. An entry
/// becomes
///
///     previous = thread->current
///     node = previous->shortcuts[function->shortcut]
///     if (!function->region || node->region != function->region ||
///         ++node->overdue >= 0)
///       pm_rt_enter_and_note(...)
///     else
///       thread->current = node
///
/// and the exit of such a call restores `current`, unless the clock has been
/// switched to another call path in between. Code that runs before there is
/// thread-local storage finds no region, and so never asks for the thread.
///
/// A leaf never becomes current, and one whose node is embedded in its caller's
/// is left with only the test of `overdue`.

#include "Rewrite/FastPaths.h"

#include "Analysis/CurrentPath.h"
#include "Analysis/Selection.h"
#include "Rewrite/LeafBodies.h"
#include "Rewrite/RareCalls.h"

#include "llvm/IR/MDBuilder.h"
#include "llvm/IR/Module.h"

#include <optional>

using namespace llvm;

namespace pm {
namespace {

/// Stands in place of a hook's call. Its tests lead on in line or to `Slow`.
class FastPath : public Builder {
public:
  explicit FastPath(CallInst &Hook)
      : Builder(Hook.getContext()), Pointer(Hooks::pointerTo(getInt8Ty())),
        Hook(Hook) {
    BasicBlock *Head = Hook.getParent();
    Rest = Head->splitBasicBlock(&Hook);
    Slow = newBlock();
    Head->getTerminator()->eraseFromParent();
    SetInsertPoint(Head);
    SetCurrentDebugLocation(Hook.getDebugLoc());
  }

  BasicBlock *newBlock() {
    return BasicBlock::Create(Context, "", Rest->getParent(), Rest);
  }

  void require(Value *Condition) {
    BasicBlock *Next = newBlock();
    CreateCondBr(Condition, Next, Slow, likely());
    SetInsertPoint(Next);
  }

  Value *member(Value *Base, ptrdiff_t Offset, Type *Contents) {
    return CreatePointerCast(
        CreateConstGEP1_64(getInt8Ty(), CreatePointerCast(Base, Pointer),
                           Offset),
        Hooks::pointerTo(Contents));
  }

  // Volatile, because the hooks claim to touch no memory that code can see.
  Value *load(Value *Base, size_t Offset = 0) {
    return CreateLoad(Pointer, member(Base, Offset, Pointer), true);
  }

  void store(Value *Contents, Value *Base, size_t Offset) {
    CreateStore(Contents, member(Base, Offset, Contents->getType()), true);
  }

  /// A member of the node that the counters belong to.
  Value *ofNode(Value *Counters, size_t Offset, Type *Contents) {
    return member(Counters, static_cast<ptrdiff_t>(Offset - sizeof(PmNodeView)),
                  Contents);
  }

  /// Counts a visit, unless it is due. Then it is the runtime's to count.
  void requireUnclockedVisit(Value *Counters) {
    BasicBlock *Due = newBlock();
    BasicBlock *Next = newBlock();
    CreateCondBr(CreateICmpSLT(addVisits(Counters, 1), getInt64(0)), Next, Due,
                 likely());
    SetInsertPoint(Due);
    addVisits(Counters, -1);
    CreateBr(Slow);
    SetInsertPoint(Next);
  }

  /// Ends the fast way, which gives `Result`, and starts the slow one.
  void otherwise(Value *Result = nullptr) {
    if (Result) {
      Merged = Builder(&Hook).CreatePHI(Hook.getType(), 2);
      Merged->addIncoming(Result, GetInsertBlock());
    }
    CreateBr(Rest);
    SetInsertPoint(Slow);
  }

  /// Ends the slow way with a call of another hook, which has the same result.
  void finishWith(RareCalls &Rarely, StringRef Name,
                  ArrayRef<Value *> Arguments) {
    SmallVector<Type *> Types;
    for (const Value *Argument : Arguments)
      Types.push_back(Argument->getType());
    Value *Result =
        Rarely.call(*this, Name,
                    FunctionType::get(Hook.getType(), Types, false), Arguments);
    if (Merged) {
      Merged->addIncoming(Result, Slow);
      Hook.replaceAllUsesWith(Merged);
    }
    CreateBr(Rest);
    Hook.eraseFromParent();
  }

  PointerType *Pointer;

private:
  MDNode *likely() { return MDBuilder(Context).createBranchWeights(2000, 1); }

  /// Gives the new value of the node's `overdue`.
  Value *addVisits(Value *Counters, int Visits) {
    Value *Address =
        ofNode(Counters, offsetof(PmNodeView, overdue), getInt64Ty());
    Value *Overdue =
        CreateAdd(CreateLoad(getInt64Ty(), Address, true), getInt64(Visits));
    CreateStore(Overdue, Address, true);
    return Overdue;
  }

  CallInst &Hook;
  BasicBlock *Slow;
  BasicBlock *Rest;
  PHINode *Merged = nullptr;
};

class FastPathWriter {
public:
  FastPathWriter(Module &M, const EmbeddedLeaves &Embedded)
      : M(M), Embedded(Embedded) {}

  void rewrite(Function &F) {
    const std::vector<CallBase *> Calls = callsIn(F);
    Rarely.emplace(F);
    Frames.clear();
    raiseAllocas(F);
    for (TimedCall &Timed : timedCallsIn(F, Embedded)) {
      if (Timed.IsOnlyCall && canSplitOffBody(F, Timed)) {
        const SplitFunction Parts = splitOffBody(Timed);
        enterOrJump(*Timed.Entries[0], *Parts.Clocked);
        rewrite(*Parts.Body);
        return;
      }
      planFrame(Timed);
    }
    // Backwards, so that splitting a block moves each instruction once.
    for (CallBase *Call : reverse(Calls)) {
      const auto Found = Frames.find(Call);
      if (hookOf(*Call) == "counters")
        lookUp(cast<CallInst>(*Call));
      else if (Found != Frames.end() && hookOf(*Call) == "enter")
        enter(cast<CallInst>(*Call), Found->second);
      else if (Found != Frames.end())
        leave(cast<CallInst>(*Call), Found->second);
    }
  }

private:
  /// What stands for the PmFrame. They stay on the stack, and leave the
  /// registers to the function's loops.
  struct FrameVariables {
    AllocaInst *Previous; ///< Null after an entry by the runtime.
    AllocaInst *Charged;  ///< A leaf has none, and leaves `current` alone.
  };

  /// Splitting the entry block would make its later allocas dynamic.
  static void raiseAllocas(Function &F) {
    SmallVector<AllocaInst *> Locals;
    BasicBlock &Entry = F.getEntryBlock();
    for (Instruction &I : Entry)
      if (auto *Local = dyn_cast<AllocaInst>(&I);
          Local && Local->isStaticAlloca())
        Locals.push_back(Local);
    for (AllocaInst *Local : reverse(Locals))
      if (Local != &Entry.front())
        Local->moveBefore(Entry, Entry.begin());
  }

  void planFrame(TimedCall &Timed) {
    const auto NewPointer = [&] {
      return Builder(Timed.Frame)
          .CreateAlloca(Timed.Entries[0]->getArgOperand(0)->getType());
    };
    const FrameVariables Frame{NewPointer(),
                               Timed.IsLeaf ? nullptr : NewPointer()};
    for (const CallInst *Hook : concat<CallInst *>(Timed.Entries, Timed.Exits))
      Frames[Hook] = Frame;
  }

  Value *thread(FastPath &B) {
    if (!ThisThread)
      ThisThread = new GlobalVariable(
          M, B.Pointer, false, GlobalValue::ExternalLinkage, nullptr,
          ThreadVariable, nullptr, GlobalValue::InitialExecTLSModel);
    return B.load(ThisThread);
  }

  struct Child {
    Value *Thread;
    Value *Parent;
    Value *Counters;
  };

  Child requireChild(FastPath &B, Value *Described) {
    // Another thread may be registering the function just now.
    auto *Own = cast<LoadInst>(B.load(Described, offsetof(PmFunction, region)));
    Own->setAtomic(AtomicOrdering::Monotonic);
    B.require(B.CreateIsNotNull(Own));
    Value *Thread = thread(B);
    Value *Parent = B.load(Thread, offsetof(PmThreadView, current));
    LoadInst *Shortcut = B.CreateLoad(
        B.getInt32Ty(),
        B.member(Described, offsetof(PmFunction, shortcut), B.getInt32Ty()),
        true);
    Shortcut->setAtomic(AtomicOrdering::Monotonic);
    Value *Counters = B.load(B.CreateGEP(
        B.Pointer, B.member(Parent, offsetof(PmNodeView, shortcuts), B.Pointer),
        B.CreateZExt(Shortcut, B.getInt64Ty())));
    // A node's region never changes, and this load can join the comparison.
    Value *Region = B.CreateLoad(
        B.Pointer, B.ofNode(Counters, offsetof(PmNodeView, region), B.Pointer));
    B.require(B.CreateICmpEQ(Region, Own));
    return {Thread, Parent, B.member(Counters, 0, B.getInt64Ty())};
  }

  void lookUp(CallInst &Hook) {
    FastPath B(Hook);
    Value *Described = Hook.getArgOperand(0);
    B.otherwise(requireChild(B, Described).Counters);
    B.finishWith(*Rarely, "counters_and_note", {Described});
  }

  static Value *charged(FastPath &B, Value *Thread) {
    return B.load(Thread, offsetof(PmThreadView, charged));
  }

  void enterOrJump(CallInst &Hook, Function &Clocked) {
    FastPath B(Hook);
    Value *Counters = requireChild(B, Hook.getArgOperand(0)).Counters;
    B.requireUnclockedVisit(Counters);
    Hook.replaceAllUsesWith(Counters);
    B.otherwise();
    jumpTo(B, Clocked);
    Hook.eraseFromParent();
  }

  void enterEmbedded(CallInst &Hook, FrameVariables Frame, Value *Counters) {
    FastPath B(Hook);
    B.requireUnclockedVisit(Counters);
    // Of a leaf's `Previous` it only matters that it is not null.
    B.CreateStore(B.CreateIntToPtr(B.getInt64(1), B.Pointer), Frame.Previous);
    B.otherwise();
    B.CreateStore(ConstantPointerNull::get(B.Pointer), Frame.Previous);
    B.finishWith(*Rarely, "enter_embedded",
                 {Hook.getArgOperand(0), Hook.getArgOperand(1), Counters});
  }

  void enter(CallInst &Hook, FrameVariables Frame) {
    if (Value *Counters = Embedded.lookup(&Hook)) {
      enterEmbedded(Hook, Frame, Counters);
      return;
    }
    FastPath B(Hook);
    Value *Described = Hook.getArgOperand(0);
    const Child Found = requireChild(B, Described);
    B.requireUnclockedVisit(Found.Counters);
    B.CreateStore(Found.Parent, Frame.Previous);
    if (Frame.Charged) {
      B.CreateStore(charged(B, Found.Thread), Frame.Charged);
      B.store(B.ofNode(Found.Counters, 0, B.getInt8Ty()), Found.Thread,
              offsetof(PmThreadView, current));
    }

    B.otherwise(Found.Counters);
    B.CreateStore(ConstantPointerNull::get(B.Pointer), Frame.Previous);
    B.finishWith(*Rarely, "enter_and_note", {Described, Hook.getArgOperand(1)});
  }

  void leave(CallInst &Hook, FrameVariables Frame) {
    FastPath B(Hook);
    Value *Previous = B.CreateLoad(B.Pointer, Frame.Previous);
    B.require(B.CreateIsNotNull(Previous));
    if (Frame.Charged) {
      // This also fails if a user-level thread has moved to another.
      Value *Thread = thread(B);
      B.require(B.CreateICmpEQ(charged(B, Thread),
                               B.CreateLoad(B.Pointer, Frame.Charged)));
      B.store(Previous, Thread, offsetof(PmThreadView, current));
    } else {
      Previous = ConstantPointerNull::get(B.Pointer);
    }
    B.otherwise();
    B.finishWith(*Rarely, "return_to", {Hook.getArgOperand(0), Previous});
  }

  Module &M;
  const EmbeddedLeaves &Embedded;
  GlobalVariable *ThisThread = nullptr;
  DenseMap<const CallBase *, FrameVariables> Frames; ///< By their hooks.
  std::optional<RareCalls> Rarely;
};

} // namespace

void inlineFastPaths(Module &M, const EmbeddedLeaves &Embedded) {
  // Clang sets this for link-time optimisation, where the linker does not know
  // that the runtime's assembly defines a thread-local variable, and rejects
  // it.
  if (M.getModuleFlag("EnableSplitLTOUnit"))
    return;
  FastPathWriter Writer(M, Embedded);
  // Functions are added on the way.
  for (Function *F : SmallVector<Function *>(make_pointer_range(M)))
    if (!F->isDeclaration() && !F->hasOptNone())
      Writer.rewrite(*F);
}

} // namespace pm
