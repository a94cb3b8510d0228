#pragma once

#include "core/models/operations/tape.h"

namespace attnlab {

enum class Activation { Relu, Gelu, GeluByTanh, Silu };

/// y = f(x), number by number.
template <class T>
Variable<T> activated(Tape<T>& tape, Activation activation, Variable<T> x);

} // namespace attnlab
