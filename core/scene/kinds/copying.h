#pragma once

#include "core/models/trained_transformer.h"
#include "core/trace/trace.h"

// The test for induction heads (Olsson et al. 2022): random words, read twice. Only copying can foresee them.
namespace attnlab {

/// Each is one token. Refuses a vocabulary that has too few plain words.
std::string randomWordsTwice(const Tokenizer& tokenizer, std::uint64_t seed);
/// Nothing unless the prompt of a language model is one sequence twice, after at most two other tokens.
std::optional<Copying> copyingIn(const Network<float>& network, const TransformerRun& run);

} // namespace attnlab
