#include "Analysis/SsaView.h"

#include "Analysis/Promotion.h"

#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/Transforms/Utils/PromoteMemToReg.h"

using namespace llvm;

namespace pm {

static SmallVector<AllocaInst *> promotableVariables(Function &F) {
  SmallVector<AllocaInst *> Variables;
  for (Instruction &I : F.getEntryBlock())
    if (auto *Variable = dyn_cast<AllocaInst>(&I))
      if (isAllocaPromotable(Variable))
        Variables.push_back(Variable);
  return Variables;
}

SsaView::SsaView(Function &F, TargetLibraryInfo &Library)
    : Body(promote(F)), Dominators(Body), Loops(Dominators), Assumptions(Body),
      Evolution(Body, Library, Assumptions, Dominators, Loops) {
  fenceLoops();
}

SsaView::~SsaView() {
  for (BasicBlock *Fence : Fences)
    Fence->eraseFromParent();
}

/// ScalarEvolution seeks a loop's guards in all the code before it, until two
/// ways join. That is quadratic in a long row of loops, so there an unreachable
/// block joins each exit.
void SsaView::fenceLoops() {
  constexpr size_t UnfencedLoops = 32;
  const auto All = Loops.getLoopsInPreorder();
  for (const Loop *L : drop_begin(All, std::min(All.size(), UnfencedLoops))) {
    SmallVector<BasicBlock *> Exits;
    L->getExitBlocks(Exits);
    for (BasicBlock *Exit : Exits)
      if (Exit->getSinglePredecessor() && Exit->phis().empty() &&
          !Exit->isEHPad()) {
        Fences.push_back(BasicBlock::Create(Body.getContext(), "", &Body));
        BranchInst::Create(Exit, Fences.back());
      }
  }
}

/// CloneFunction would also copy debug information and track every value.
Function &SsaView::promote(Function &F) {
  const SmallVector<AllocaInst *> Variables = promotableVariables(F);
  if (Variables.empty())
    return F;
  Copy.reset(Function::Create(F.getFunctionType(), F.getLinkage(),
                              F.getAddressSpace(), F.getName(), F.getParent()));
  Copy->copyAttributesFrom(&F);
  DenseMap<const Value *, Value *> Copies(F.getInstructionCount() + F.size());
  for (const Argument &Parameter : F.args())
    Copies[&Parameter] = Copy->getArg(Parameter.getArgNo());
  for (const BasicBlock &Block : F) {
    BasicBlock *New = BasicBlock::Create(F.getContext(), "", Copy.get());
    Copies[&Block] = New;
    Originals[New] = &Block;
    IRBuilder<> B(New);
    for (const Instruction &I : Block)
      if (!isa<DbgInfoIntrinsic>(I))
        Copies[&I] = B.Insert(I.clone());
  }
  for (Instruction &I : instructions(*Copy)) {
    for (Use &Operand : I.operands())
      if (!isa<Constant>(Operand))
        if (Value *New = Copies.lookup(Operand))
          Operand = New;
    if (auto *Phi = dyn_cast<PHINode>(&I))
      for (unsigned K = 0; K < Phi->getNumIncomingValues(); ++K)
        Phi->setIncomingBlock(
            K, cast<BasicBlock>(Copies[Phi->getIncomingBlock(K)]));
  }
  promoteVariables(to_vector<8>(map_range(Variables, [&](AllocaInst *Variable) {
    return cast<AllocaInst>(Copies[Variable]);
  })));
  return *Copy;
}

bool SsaView::runsEveryTrip(const BasicBlock &Block, const Loop &L) const {
  return all_of(predecessors(L.getHeader()), [&](const BasicBlock *Latch) {
    return !L.contains(Latch) || Dominators.dominates(&Block, Latch);
  });
}

} // namespace pm
