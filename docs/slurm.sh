#!/usr/bin/env bash
# Plays a run, comparison or sweep as a Slurm array job, and merges it once every share has succeeded.
#
#     slurm.sh SHARDS OUT COMMAND...
#     slurm.sh 16 reports/big compare nigerian --games 100000
#
# OUT must be on a file system that every node shares. Running the same line again resumes. Set
# CPUS for the threads of each task, and Slurm's SBATCH_* variables for the rest.
set -euo pipefail

if [[ ${1-} == --task ]]; then
    # The count is an argument, since SLURM_ARRAY_TASK_COUNT is 1 when a single task is retried.
    shards=$2 out=$3
    shift 3
    exec draughtslab "$@" --shard "$SLURM_ARRAY_TASK_ID/$shards" --out "$out.shards/$SLURM_ARRAY_TASK_ID" \
        --jobs "$SLURM_CPUS_PER_TASK"
elif [[ ${1-} == --merge ]]; then
    exec draughtslab merge "$2".shards/*/ --out "$2" --jobs "$SLURM_CPUS_PER_TASK"
elif (($# < 3)); then
    echo "usage: $0 SHARDS OUT COMMAND..." >&2
    exit 2
fi

shards=$1 out=$2
mkdir -p "$out.shards"
submit=(sbatch --parsable --cpus-per-task="${CPUS:-1}" --open-mode=append)
array=$("${submit[@]}" --array="1-$shards" --requeue --output="$out.shards/%a.log" "$0" --task "$@")
merge=$("${submit[@]}" --dependency="afterok:${array%%;*}" --kill-on-invalid-dep=yes \
    --output="$out.shards/merge.log" "$0" --merge "$out")
echo "Array job $array plays the shares, and job $merge merges them into $out."
