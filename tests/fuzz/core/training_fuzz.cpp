#include "core/files/text_file.h"
#include "core/text/documents.h"
#include "core/text/pairs.h"
#include "core/text/sentences.h"
#include "tests/fuzz/fuzz_target.h"

namespace attnlab::fuzz {
namespace {

void usePairs(std::string_view bytes)
{
    for (const SentencePair& pair : parsePairs(utf8Text(bytes)).pairs)
        require(!pair.source.empty() && !pair.target.empty(), "a pair has two sentences");
}

void useDocuments(std::string_view bytes)
{
    const DocumentsFile file = parseDocuments(utf8Text(bytes), "text", "liked");
    for (const LabelledDocument& document : file.documents) {
        require(document.label < std::ssize(file.labels), "a document has one of the labels");
        splitSentences(document.text);
    }
}

const bool pairsAdded = add({"pairs", {"tests/fixtures/imports/pairs"}, usePairs});
const bool documentsAdded = add({"documents", {"tests/fixtures/imports/documents"}, useDocuments});

} // namespace
} // namespace attnlab::fuzz
