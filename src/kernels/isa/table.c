/* Compiled once per instruction set, with ISA as its name. */
#include "kernels/isa/byte_product.h"
#include "kernels/isa/chain.h"
#include "kernels/isa/gates.h"
#include "kernels/isa/short_product.h"
#include "kernels/isa/update.h"

#ifndef ISA
#define ISA portable
#endif

#define JOIN(a, b) a##b
#define TABLE_OF(isa) JOIN(KERNELS_, isa)
#define QUOTE(word) #word
#define NAME_OF(isa) QUOTE(isa)

const Kernels TABLE_OF(ISA) = {
    .name = NAME_OF(ISA),
    .panel_width = PANEL,
#if defined(ISA_AVX2) || defined(ISA_AVX512) || (defined(ISA_NEON) && defined(ISA_DOT))
    .bytes_are_faster = true,
#endif
#if defined(ISA_AVX2) || (defined(ISA_AVX512) && defined(ISA_DOT))
    .shorts_are_faster = true,
#endif
    .multiply = multiply,
    .pack = pack,
    .multiply_packed = multiply_packed,
    .pack_bytes = pack_bytes,
    .multiply_bytes = multiply_bytes,
    .pack_shorts = pack_shorts,
    .multiply_shorts = multiply_shorts,
    .fill = fill,
    .copy = copy,
    .add = add,
    .sum_rows = sum_rows,
    .gather_add = gather_add,
    .gather_add_bytes = gather_add_bytes,
    .scatter = scatter,
    .scatter_add = scatter_add,
    .standardise = standardise,
    .push = push,
    .dropout = dropout,
    .lstm_cell = lstm_cell,
    .lstm_cell_rough = lstm_cell_rough,
    .lstm_cell_backward = lstm_cell_backward,
    .highway = highway,
    .highway_backward = highway_backward,
    .context = context,
    .context_backward = context_backward,
    .cross_entropy = cross_entropy,
    .squared_error = squared_error,
    .chain_prepare = chain_prepare,
    .viterbi = viterbi,
    .trace_back = trace_back,
    .forward = forward,
    .forward_backward = forward_backward,
    .path_loss = path_loss,
    .path_confidence = path_confidence,
    .transition_gradient = transition_gradient,
    .sum_squares = sum_squares,
    .sgd = sgd,
    .adamw = adamw,
    .blend = blend,
};
