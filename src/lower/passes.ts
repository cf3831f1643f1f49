// Lowering, as one list. Each pass takes a Program and returns another.

import { inlineFuncs } from "./algorithm/inline.ts";
import { applyRedirections } from "./algorithm/redirect.ts";
import { checkArguments } from "./bounds/arguments.ts";
import { checkFootprints } from "./bounds/footprints.ts";
import { checkOverflow } from "./bounds/overflow.ts";
import { inferStorageBounds } from "./bounds/storage-bounds.ts";
import { clampDataIndices } from "./bounds/values.ts";
import { explainCopyBack } from "./choices/copy-back.ts";
import { cutStages } from "./choices/hybrid.ts";
import { addLocalVariants } from "./choices/variants.ts";
import { legalize } from "./finish/legalize.ts";
import { mergeLets } from "./finish/merge-lets.ts";
import { shareValues } from "./finish/share-values.ts";
import { simplifyProgram } from "./finish/simplify-block.ts";
import { lowerDeviceChecks } from "./gpu/device-checks.ts";
import { extractKernels } from "./gpu/extract.ts";
import { checkGpuNesting } from "./gpu/nesting.ts";
import { synchronize } from "./gpu/sharing.ts";
import { assignSides } from "./gpu/sides.ts";
import { fuseThreads } from "./gpu/threads.ts";
import { unrollLoops } from "./loops/unroll.ts";
import { vectorizeLoops } from "./loops/vectorize.ts";
import { alignVectors } from "./optimize/alignment.ts";
import { vectorizeGuardedRows } from "./optimize/guarded-lanes.ts";
import { separateHostInteriors } from "./optimize/host-interior.ts";
import { separateInteriors } from "./optimize/interior.ts";
import { alignLocalVectors } from "./optimize/local-vectors.ts";
import { padLocalArrays } from "./optimize/padding.ts";
import { reuseLocalArrays } from "./optimize/reuse.ts";
import type { Pass } from "./program.ts";
import { fuseStages } from "./schedule/compute-with.ts";
import { checkHazards } from "./schedule/hazards.ts";
import { buildLoopNest } from "./schedule/nest.ts";
import { extractEffects } from "./storage/effects.ts";
import { flattenStorage } from "./storage/flatten.ts";
import { splitImageVectors } from "./storage/images.ts";
import { planTransfers } from "./storage/transfers.ts";

/** From the pipeline to its loop nest, which still speaks of Funcs and coordinates. */
export const SCHEDULING: readonly Pass[] = [
  { name: "wrappers", why: "Make consumers read wrappers and clones", run: applyRedirections },
  { name: "inline", why: "Substitute unscheduled Funcs into their consumers", run: inlineFuncs },
  { name: "hazards", why: "Refuse loop orders that would change a result", run: checkHazards },
  { name: "indices", why: "Bound the indices that come from other Funcs", run: clampDataIndices },
  {
    name: "arguments",
    why: "Check what the source declares of its arguments",
    run: checkArguments,
  },
  { name: "overflow", why: "Refuse values that overflow a coordinate", run: checkOverflow },
  {
    name: "loops",
    why: "Build the loops, and size each producer for its consumers",
    run: buildLoopNest,
  },
  {
    name: "footprints",
    why: "Check that each buffer holds what is touched of it",
    run: checkFootprints,
  },
  { name: "storage", why: "Size each Func's storage", run: inferStorageBounds },
  {
    name: "compute with",
    why: "Merge the loops of stages that are computed together",
    run: fuseStages,
  },
  { name: "nesting", why: "Refuse GPU loops that no launch can express", run: checkGpuNesting },
  { name: "sides", why: "Settle which side runs each loop", run: assignSides },
  { name: "effects", why: "Make statements of printing and requiring", run: extractEffects },
  { name: "hybrid", why: "Cut stages between the GPU and the host, if asked", run: cutStages },
  {
    name: "variants",
    why: "Give stencils a version with local tiles, if asked",
    run: addLocalVariants,
  },
  { name: "simplify", why: "Fold what the schedule made constant", run: simplifyProgram },
];

/** From the loop nest to a host program and its kernels. */
export const GENERATING: readonly Pass[] = [
  { name: "rows", why: "Spell unrolled, guarded rows as vectors", run: vectorizeGuardedRows },
  { name: "threads", why: "Fuse thread loops into one work-group", run: fuseThreads },
  { name: "barriers", why: "Synchronise work-items over what they share", run: synchronize },
  { name: "memory", why: "Choose memory, and turn coordinates into indices", run: flattenStorage },
  { name: "reuse", why: "Hand local memory on from stage to stage", run: reuseLocalArrays },
  { name: "interior", why: "Spare interior tiles their clamps and tails", run: separateInteriors },
  {
    name: "host interior",
    why: "Free the host's inner loops of clamps, so that they vectorize",
    run: separateHostInteriors,
  },
  { name: "unroll", why: "Write out unrolled loops", run: unrollLoops },
  { name: "vectorize", why: "Turn vectorized loops in kernels into vectors", run: vectorizeLoops },
  { name: "pixels", why: "Read and write images one pixel at a time", run: splitImageVectors },
  { name: "tidy", why: "Fold index arithmetic", run: simplifyProgram },
  { name: "align", why: "Move each aligned vector in one access", run: alignVectors },
  { name: "pad", why: "Pad local arrays against bank conflicts", run: padLocalArrays },
  { name: "local vectors", why: "Align the vectors of local arrays", run: alignLocalVectors },
  { name: "merge", why: "Keep one of each coordinate", run: mergeLets },
  { name: "flags", why: "Carry failed checks out of kernels", run: lowerDeviceChecks },
  { name: "transfers", why: "Copy data only where the other side needs it", run: planTransfers },
  { name: "legalize", why: "Use C's division where it is Halide's", run: legalize },
  { name: "share", why: "Name the values that are used more than once", run: shareValues },
  { name: "kernels", why: "Lift GPU loops into kernels", run: extractKernels },
  { name: "copy back", why: "Say when each kernel's results reach the host", run: explainCopyBack },
];
