/// The plugin's passes and their places in clang's pipeline.

#include "Host.h"
#include "Options.h"
#include "Rewrite/Accesses.h"
#include "Rewrite/Allocations.h"
#include "Rewrite/ClosedForms.h"
#include "Rewrite/CounterVectors.h"
#include "Rewrite/EarlyCode.h"
#include "Rewrite/Embedding.h"
#include "Rewrite/FastPaths.h"
#include "Rewrite/InlineCost.h"
#include "Rewrite/Instrument.h"
#include "Rewrite/Lookups.h"
#include "Rewrite/Polls.h"
#include "Rewrite/RuntimeLinker.h"
#include "Rewrite/ShortCounts.h"
#include "abi.h"

#include "llvm/Analysis/ScalarEvolution.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/Module.h"
#include "llvm/Passes/PassBuilder.h"
#include "llvm/Support/xxhash.h"
#if LLVM_VERSION_MAJOR < 22
#include "llvm/Passes/PassPlugin.h"
#else
#include "llvm/Plugins/PassPlugin.h"
#endif

using namespace llvm;

namespace pm {
namespace {

/// What the first pass tells the last. It also marks a module as done, so
/// that bitcode compiled again with the plugin is not counted twice.
constexpr const char *ModuleNote = "priormodel.module";
enum NoteField : unsigned { NoteHash, NoteFlags, NoteEmbed };

void reportError(Module &M, Error Fault) {
  M.getContext().emitError("PriorModel: " + toString(std::move(Fault)));
}

/// Depends on the instrumented code, but not on paths or debug information.
uint64_t hashOf(Module &M, OptimizationLevel Level) {
  std::string Summary;
  raw_string_ostream Out(Summary);
  Out << LLVM_VERSION_MAJOR << Level.getSpeedupLevel() << Level.getSizeLevel();
  for (Function &F : M) {
    if (F.isDeclaration())
      continue;
    Out << F.getName();
    for (const Instruction &I : instructions(F)) {
      if (isa<DbgInfoIntrinsic>(I))
        continue;
      Out << static_cast<char>(I.getOpcode());
      for (const Value *Operand : I.operands())
        if (const auto *Number = dyn_cast<ConstantInt>(Operand))
          Out << Number->getLimitedValue();
    }
  }
  return xxHash64(Out.str());
}

/// Runs before inlining and the loop passes, after which counts no longer
/// follow the source's formulas.
struct InstrumentPass : PassInfoMixin<InstrumentPass> {
  explicit InstrumentPass(OptimizationLevel Level) : Level(Level) {}

  PreservedAnalyses run(Module &M, ModuleAnalysisManager &) const {
    if (M.getNamedMetadata(ModuleNote))
      return PreservedAnalyses::all();
    if (!runtimeSupportsTarget(M)) {
      // The device half of an offloading compilation is no cause for alarm.
      const Triple Target(M.getTargetTriple());
      if (!Target.isNVPTX() && !Target.isAMDGPU())
        errs() << "PriorModel: warning: " << M.getSourceFileName()
               << " is not instrumented: the plugin was not built for "
               << Target.str() << "\n";
      return PreservedAnalyses::all();
    }
    Expected<Options> Settings = readOptions();
    if (!Settings) {
      reportError(M, Settings.takeError());
      return PreservedAnalyses::all();
    }
    instrument(M, *Settings);
    waiveInlineCost(M);

    const auto Field = [&](uint64_t Value) {
      return ConstantAsMetadata::get(
          ConstantInt::get(Type::getInt64Ty(M.getContext()), Value));
    };
    M.getOrInsertNamedMetadata(ModuleNote)
        ->addOperand(MDNode::get(
            M.getContext(),
            {Field(hashOf(M, Level)),
             Field(Settings->Requirements ? pm_module_requirements : 0),
             Field(Settings->EmbedRuntime)}));
    return PreservedAnalyses::none();
  }

  static bool isRequired() { return true; }

  OptimizationLevel Level;
};

struct HoistLookupsPass : PassInfoMixin<HoistLookupsPass> {
  static PreservedAnalyses run(Loop &L, LoopAnalysisManager &,
                               LoopStandardAnalysisResults &Analyses,
                               LPMUpdater &) {
    // The standard pipelines keep no MemorySSA here, and we do not update it.
    if (Analyses.MSSA || !hoistLookups(L))
      return PreservedAnalyses::all();
    Analyses.SE.forgetLoop(&L);
    forgetDispositions(Analyses.SE, L);
    return getLoopPassPreservedAnalyses();
  }

  static void forgetDispositions(ScalarEvolution &Evolution,
                                 [[maybe_unused]] const Loop &L) {
#if LLVM_VERSION_MAJOR < 16
    Evolution.forgetLoopDispositions(&L);
#else
    Evolution.forgetBlockAndLoopDispositions();
#endif
  }
};

struct PrepareLoopsPass : PassInfoMixin<PrepareLoopsPass> {
  static PreservedAnalyses run(Function &F, FunctionAnalysisManager &Analyses) {
    bool Changed = closeCounts(F, Analyses);
    Changed |= dropShortCounts(F, Analyses);
    Changed |= preparePolls(F, Analyses);
    return Changed ? PreservedAnalyses::none() : PreservedAnalyses::all();
  }
};

/// Runs last, so that a module whose instrumented code is all unused gets no
/// runtime.
struct LinkRuntimePass : PassInfoMixin<LinkRuntimePass> {
  static PreservedAnalyses run(Module &M, ModuleAnalysisManager &Analyses) {
    const NamedMDNode *Note = M.getNamedMetadata(ModuleNote);
    if (!Note || M.getFunction("pm.load"))
      return PreservedAnalyses::all();
    const auto Field = [&](NoteField Index) {
      return mdconst::extract<ConstantInt>(
                 Note->getOperand(0)->getOperand(Index))
          ->getZExtValue();
    };
    if (Field(NoteFlags) & pm_module_requirements)
      traceAccesses(M);
    expandPolls(
        M,
        Analyses.getResult<FunctionAnalysisManagerModuleProxy>(M).getManager());
    splitCounterVectors(M);
    const EmbeddedLeaves Leaves = embedInlinedCounters(M);
    trackAllocations(M);
    if (!callsRuntime(M) && staticArraysOf(M).empty())
      return PreservedAnalyses::all();
    if (isForExecutable(M)) // Elsewhere thread-local data takes a call anyway.
      inlineFastPaths(M, Leaves);
    guardHooks(M);
    addConstructors(M, Field(NoteHash), Field(NoteFlags));
    if (Field(NoteEmbed))
      embedRuntime(M);
    return PreservedAnalyses::none();
  }

  static bool isRequired() { return true; }
};

void registerPasses(PassBuilder &Pipeline) {
  // Newer versions of LLVM pass the phase of link-time optimisation as well.
  Pipeline.registerPipelineEarlySimplificationEPCallback(
      [](ModulePassManager &Passes, OptimizationLevel Level, auto...) {
        Passes.addPass(InstrumentPass(Level));
      });
  Pipeline.registerLateLoopOptimizationsEPCallback(
      [](LoopPassManager &Passes, OptimizationLevel) {
        Passes.addPass(HoistLookupsPass());
      });
  Pipeline.registerVectorizerStartEPCallback(
      [](FunctionPassManager &Passes, OptimizationLevel) {
        Passes.addPass(PrepareLoopsPass());
      });
  Pipeline.registerOptimizerLastEPCallback(
      [](ModulePassManager &Passes, OptimizationLevel, auto...) {
        Passes.addPass(LinkRuntimePass());
      });
}

} // namespace
} // namespace pm

extern "C" __attribute__((visibility("default"))) PassPluginLibraryInfo
llvmGetPassPluginInfo() {
  if (!pm::checkHostVersion())
    return {}; // No compiler accepts this, so it stops with an error.
  pm::registerAssemblyParser();
  return {LLVM_PLUGIN_API_VERSION, "PriorModel", PM_VERSION,
          pm::registerPasses};
}
