#include "Rewrite/Hooks.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/IR/Module.h"

using namespace llvm;

namespace pm {

PointerType *Hooks::pointerTo(Type *Element) {
#if LLVM_VERSION_MAJOR < 17
  return PointerType::getUnqual(Element);
#else
  return PointerType::getUnqual(Element->getContext());
#endif
}

Hooks::Hooks(Module &M)
    : M(M), Pointer(pointerTo(Type::getInt8Ty(M.getContext()))) {}

GlobalVariable *Hooks::declare(Type *Contents, bool IsConstant,
                               unsigned Alignment) {
  auto *Variable = new GlobalVariable(
      M, Contents, IsConstant, GlobalValue::PrivateLinkage, nullptr, "pm.data");
  Variable->setAlignment(Align(Alignment));
  if (IsConstant)
    Variable->setUnnamedAddr(GlobalValue::UnnamedAddr::Global);
  return Variable;
}

Constant *Hooks::global(Constant *Contents, bool IsConstant,
                        unsigned Alignment) {
  GlobalVariable *Variable =
      declare(Contents->getType(), IsConstant, Alignment);
  Variable->setInitializer(Contents);
  return ConstantExpr::getPointerCast(Variable, Pointer);
}

static Constant *distance(Constant *From, Constant *To) {
  Type *Word = Type::getInt64Ty(From->getContext());
  return ConstantExpr::getSub(ConstantExpr::getPtrToInt(To, Word),
                              ConstantExpr::getPtrToInt(From, Word));
}

Constant *Hooks::text(StringRef Text) {
  Constant *&Known = Texts[Text];
  if (!Known)
    Known = global(ConstantDataArray::getString(M.getContext(), Text), true, 1);
  return Known;
}

Constant *Hooks::spare(unsigned Slots) {
  if (!Spare || SpareLength < Slots) {
    SpareLength = 2 * size_t{Slots} + 16;
    Spare = global(ConstantAggregateZero::get(ArrayType::get(
                       Type::getInt64Ty(M.getContext()), SpareLength)),
                   false, alignof(uint64_t));
    // In .bss, the large arrays of other files may put it out of reach.
    cast<GlobalVariable>(Spare->stripPointerCasts())->setSection(".data");
  }
  return Spare;
}

/// The place of a member of PmFunction among the fields of a description.
static constexpr unsigned fieldAt(size_t Offset) {
  constexpr size_t Words = offsetof(PmFunction, counter_count);
  return Offset < Words
             ? Offset / sizeof(int64_t)
             : Words / sizeof(int64_t) + (Offset - Words) / sizeof(uint32_t);
}

static uint64_t numberIn(const GlobalVariable &Described, size_t Offset) {
  return cast<ConstantInt>(
             Described.getInitializer()->getAggregateElement(fieldAt(Offset)))
      ->getZExtValue();
}

unsigned Hooks::slotsOf(const GlobalVariable &Described) {
  return numberIn(Described, offsetof(PmFunction, slot_count));
}

bool Hooks::countsInMemory(const Value &Described) {
  const auto *Known = dyn_cast<GlobalVariable>(Described.stripPointerCasts());
  return Known && numberIn(*Known, offsetof(PmFunction, counts_in_memory));
}

void Hooks::embed(GlobalVariable &Timed, ArrayRef<Constant *> Inlined,
                  unsigned Slots) {
  Type *Word = Type::getInt64Ty(M.getContext());
  ArrayType *Words = ArrayType::get(Word, Inlined.size() + 1);
  GlobalVariable *List = declare(Words, true, alignof(int64_t));
  SmallVector<Constant *> Distances;
  for (Constant *Described : Inlined)
    Distances.push_back(distance(List, Described));
  Distances.push_back(ConstantInt::get(Word, 0));
  List->setInitializer(ConstantArray::get(Words, Distances));
  SmallVector<Constant *> Fields;
  for (Value *Field : Timed.getInitializer()->operands())
    Fields.push_back(cast<Constant>(Field));
  Fields[fieldAt(offsetof(PmFunction, embedded))] = distance(&Timed, List);
  Fields[fieldAt(offsetof(PmFunction, spare))] = distance(&Timed, spare(Slots));
  Timed.setInitializer(ConstantStruct::getAnon(Fields));
}

Constant *Hooks::describe(const Description &Region) {
  LLVMContext &Context = M.getContext();
  static_assert(sizeof(PmCounter) == 9 * sizeof(uint32_t));
  std::vector<uint32_t> Counters;
  for (const auto &[Counter, Text] : zip(Region.Counters, Region.Structure))
    Counters.insert(Counters.end(),
                    {Counter.kind, Counter.ordinal, Counter.line,
                     Counter.weight, Counter.entries, Counter.per_entry,
                     Counter.first_leaf, Counter.leaf_count,
                     static_cast<uint32_t>(Text.size())});
  const auto Number = [&](uint64_t Value) {
    return ConstantInt::get(Type::getInt32Ty(Context), Value);
  };
  Type *Word = Type::getInt64Ty(Context);
  SmallVector<Type *, 16> Types = {Pointer};
  Types.resize(fieldAt(offsetof(PmFunction, counter_count)), Word);
  Types.resize(fieldAt(sizeof(PmFunction)), Type::getInt32Ty(Context));
  GlobalVariable *Described =
      declare(StructType::get(Context, Types), false, alignof(PmFunction));
  const auto To = [&](Constant *Target) { return distance(Described, Target); };
  Constant *Fields[] = {ConstantPointerNull::get(Pointer),
                        To(text(Region.Name)),
                        To(text(Region.Id)),
                        To(text(Region.File)),
                        To(text(join(Region.Structure, ""))),
                        To(global(ConstantDataArray::get(Context, Counters),
                                  true, alignof(PmCounter))),
                        To(spare(Region.Slots)),
                        ConstantInt::get(Word, 0),
                        Number(Region.Counters.size()),
                        Number(Region.Slots),
                        Number(Region.Line),
                        Number(Region.Kind),
                        Number(Region.CountsInMemory),
                        Number(0)};
  Described->setInitializer(ConstantStruct::getAnon(Fields));
  return ConstantExpr::getPointerCast(Described, Pointer);
}

Constant *Hooks::describeMpi(StringRef Operation) {
  Constant *&Known = MpiOperations[Operation];
  if (!Known)
    Known = describe({pm_region_mpi, Operation.str()});
  return Known;
}

AllocaInst *Hooks::allocate(Function &F, size_t Bytes) {
  Builder B(&*F.getEntryBlock().begin());
  B.SetCurrentDebugLocation(DebugLoc());
  return B.CreateAlloca(
      ArrayType::get(B.getInt64Ty(), divideCeil(Bytes, sizeof(uint64_t))),
      nullptr, "pm.frame");
}

CallInst *Hooks::call(Builder &B, StringRef Name, ArrayRef<Value *> Arguments,
                      Type *Result) {
  SmallVector<Value *> Passed;
  SmallVector<Type *> Types;
  for (Value *Argument : Arguments) {
    Passed.push_back(Argument->getType()->isPointerTy()
                         ? B.CreatePointerCast(Argument, Pointer)
                         : Argument);
    Types.push_back(Passed.back()->getType());
  }
  auto *Signature =
      FunctionType::get(Result ? Result : B.getVoidTy(), Types, false);
  CallInst *Call = B.CreateCall(
      M.getOrInsertFunction((HookPrefix + Name).str(), Signature), Passed);
  Call->setDoesNotThrow();
  Call->addFnAttr(Attribute::WillReturn);
  return Call;
}

/// The frame is the last argument. Such a call leaves the program's values in
/// their registers.
CallInst *Hooks::callWithFrame(Builder &B, StringRef Name,
                               ArrayRef<Value *> Arguments, Type *Result) {
  CallInst *Call = call(B, Name, Arguments, Result);
  Call->setOnlyAccessesInaccessibleMemOrArgMem();
#if LLVM_VERSION_MAJOR < 21
  Call->addParamAttr(Arguments.size() - 1, Attribute::NoCapture);
#else
  Call->addParamAttr(
      Arguments.size() - 1,
      Attribute::getWithCaptureInfo(M.getContext(), CaptureInfo::none()));
#endif
  return Call;
}

/// To the optimiser a lookup only reads the current call path, so it may be
/// shared or dropped.
Value *Hooks::lookUp(Builder &B, StringRef Name, ArrayRef<Value *> Arguments) {
  CallInst *Call = call(B, Name, Arguments, pointerTo(B.getInt64Ty()));
  Call->setOnlyAccessesInaccessibleMemory();
  Call->setOnlyReadsMemory();
  return Call;
}

Value *Hooks::enter(Builder &B, Value *Region, Value *Frame) {
  return callWithFrame(B, "enter", {Region, Frame}, pointerTo(B.getInt64Ty()));
}

void Hooks::leave(Builder &B, Value *Frame) {
  callWithFrame(B, "leave", Frame);
}

void Hooks::mark(Builder &B, Value *Frame) { callWithFrame(B, "mark", Frame); }

void Hooks::resume(Builder &B, Value *Frame) {
  callWithFrame(B, "resume", Frame);
}

Value *Hooks::counters(Builder &B, Value *Region) {
  return lookUp(B, "counters", Region);
}

Value *Hooks::spareOf(Builder &B, Value *Described) {
  PointerType *Counters = pointerTo(B.getInt64Ty());
  if (!Described)
    return B.CreatePointerCast(spare(2), Counters);
  Value *Member = B.CreateConstGEP1_64(B.getInt8Ty(), Described,
                                       offsetof(PmFunction, spare));
  Value *Distance =
      B.CreateLoad(B.getInt64Ty(), B.CreatePointerCast(Member, Counters));
  return B.CreateIntToPtr(
      B.CreateAdd(B.CreatePtrToInt(Described, B.getInt64Ty()), Distance),
      Counters);
}

Value *Hooks::requirements(Builder &B) { return lookUp(B, "requirements", {}); }

} // namespace pm
