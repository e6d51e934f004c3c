/* A matrix's lower bound, which its runs share. */
#pragma once

#include <gridspan/bound.h>
#include <gridspan/etc.h>

typedef struct {
    GsQuickBound quick;
    double value;  /* the best, and so never less */
    GBytes *proof; /* NULL for none */
} MatrixBound;

/* The quick bound, raised if asked to the configuration bound. */
MatrixBound matrix_bound_find(const GsEtc *matrix, bool is_tight, bool wants_proof);

void matrix_bound_clear(MatrixBound *bound);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(MatrixBound, matrix_bound_clear)
