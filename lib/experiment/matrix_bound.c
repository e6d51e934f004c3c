#include "lib/experiment/matrix_bound.h"

#include <gridspan/prover.h>

MatrixBound matrix_bound_find(const GsEtc *matrix, bool is_tight, bool wants_proof) {
    g_autoptr(GsBound) linear = gs_bound_new(matrix->times, NULL, matrix->tasks, matrix->machines);
    while (gs_bound_refine(linear)) {
    }
    const GsQuickBound quick = {gs_bound_value(linear), gs_bound_linear(linear)};
    g_autoptr(GsProver) prover =
        is_tight ? gs_prover_new(matrix->times, NULL, matrix->tasks, matrix->machines, wants_proof)
                 : NULL;
    if (!prover)
        return (MatrixBound){quick, quick.value, NULL};
    gs_prover_start_from(prover, linear);
    gs_prover_tighten(prover);
    return (MatrixBound){quick, MAX(quick.value, gs_prover_bound(prover)), gs_prover_proof(prover)};
}

void matrix_bound_clear(MatrixBound *bound) {
    g_clear_pointer(&bound->proof, g_bytes_unref);
}
