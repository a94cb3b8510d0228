#pragma once

#include "core/files/safetensors.h"

#include <string>

// What the files of every kind of trained model share.

namespace attnlab {

enum class ModelKind { Translator, Classifier, Transformer, Pretrained };

/// Refuses a file that this program did not write, or one from a later version.
ModelKind modelKindOf(const Metadata& metadata);

/// Each refuses a missing or ill-formed entry, naming it.
const std::string& textEntry(const std::map<std::string, std::string>& entries, const std::string& key);
int integerEntry(const Metadata& metadata, const std::string& key);

/// Refuses a setting outside low … high, naming it.
void requireBetween(std::string_view name, double value, double low, double high);
/// Refuses widths past the limit, and a state that two directions cannot share equally.
void requireWidths(int embeddingWidth, int stateWidth);

} // namespace attnlab
