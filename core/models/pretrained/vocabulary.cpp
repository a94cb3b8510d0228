#include "core/base/error.h"
#include "core/base/split.h"
#include "core/files/text_file.h"
#include "core/models/pretrained/family.h"

#include <boost/archive/iterators/binary_from_base64.hpp>
#include <boost/archive/iterators/transform_width.hpp>
#include <nlohmann/json.hpp>

namespace attnlab {
namespace {

/// Calls read(the file's JSON object). Refusals name the file.
void readTokenizerJson(const std::string& path, const std::function<void(const nlohmann::json&)>& read)
{
    const ModelConfig file(path);
    try {
        within(path, [&] { read(file.json()); });
    } catch (const nlohmann::json::exception& error) {
        refuse("{}: is damaged: {}", path, error.what());
    }
}

void putPiece(Vocabulary& vocabulary, const std::string& piece, const nlohmann::json& number)
{
    const auto id = number.get<std::int64_t>();
    if (id < 0 || id >= mostUnits)
        refuse("is damaged: a token has the id {}", id);
    vocabulary.pieces.resize(std::max<std::size_t>(vocabulary.pieces.size(), id + 1));
    vocabulary.pieces[id] = piece;
}

void addMerge(Vocabulary& vocabulary, const std::string& line)
{
    if (const std::vector<std::string_view> halves = firstFields(line, " ", 2); halves.size() == 2)
        vocabulary.merges.emplace_back(halves[0], halves[1]);
}

std::vector<std::string> linesOfFile(const std::filesystem::path& path)
{
    const std::string text = readText(path);
    std::vector<std::string> lines;
    for (std::string_view rest = text; !rest.empty();)
        lines.emplace_back(takeLine(rest));
    return lines;
}

/// Padding gives zero bytes at the end, where a character map has one already.
std::string characterMapOf(const std::string& base64)
{
    namespace it = boost::archive::iterators;
    using Decoder = it::transform_width<it::binary_from_base64<std::string::const_iterator>, 8, 6>;
    try {
        if (base64.size() % 4 == 0)
            return {Decoder(base64.begin()), Decoder(base64.end())};
    } catch (const it::dataflow_exception&) { // refused below
    }
    refuse("is damaged: its character map is not in base64");
}

/// A protocol buffer's field of bytes: its number, its length seven bits at a time, and the bytes.
std::string protoField(int number, const std::string& bytes)
{
    std::string field(1, static_cast<char>(number * 8 + 2));
    std::size_t length = bytes.size();
    for (; length >= 128; length /= 128)
        field += static_cast<char>(length % 128 + 128);
    return field + static_cast<char>(length) + bytes;
}

/// SentencePiece loads only its own format, so the character map is written as a ModelProto. To mark the words it
/// needs only two pieces, and indexing the others would take as long as reading the weights.
std::string sentencePieceProto(const nlohmann::json& json)
{
    const std::string unknownType = "\x18\x02";
    std::string proto = protoField(1, protoField(1, "<unk>") + unknownType) + protoField(1, protoField(1, "▁"));
    const auto addCharacterMap = [&](const nlohmann::json& normalizer) {
        if (normalizer.contains("precompiled_charsmap"))
            proto +=
                protoField(3, protoField(2, characterMapOf(normalizer.at("precompiled_charsmap").get<std::string>())));
    };
    const nlohmann::json& normalizer = json.at("normalizer");
    addCharacterMap(normalizer);
    if (normalizer.contains("normalizers"))
        std::for_each(normalizer.at("normalizers").begin(), normalizer.at("normalizers").end(), addCharacterMap);
    return proto;
}

void fillVocabulary(Vocabulary& vocabulary, const nlohmann::json& json, const std::string& kind)
{
    const nlohmann::json& model = json.at("model");
    if (const std::string found = model.value("type", kind); found != kind)
        refuse("holds a {} tokenizer, but this architecture is supported only with {}", found, kind);
    if (kind == "Unigram") {
        for (const nlohmann::json& entry : model.at("vocab")) {
            vocabulary.pieces.push_back(entry.at(0).get<std::string>());
            vocabulary.scores.push_back(entry.at(1).get<float>());
        }
        vocabulary.unknown = model.at("unk_id").get<int>();
        if (vocabulary.unknown < 0 || vocabulary.unknown >= sizeOf(vocabulary.scores))
            refuse("is damaged: its unk_id, {}, is not a token's", vocabulary.unknown);
        vocabulary.sentencePieceModel = sentencePieceProto(json);
    } else {
        for (const auto& item : model.at("vocab").items())
            putPiece(vocabulary, item.key(), item.value());
    }
    if (kind == "BPE")
        for (const nlohmann::json& merge : model.at("merges")) {
            if (merge.is_string())
                addMerge(vocabulary, merge.get<std::string>());
            else
                vocabulary.merges.emplace_back(merge.at(0).get<std::string>(), merge.at(1).get<std::string>());
        }
    for (const nlohmann::json& token : json.at("added_tokens"))
        putPiece(vocabulary, vocabulary.marks.emplace_back(token.at("content").get<std::string>()), token.at("id"));
}

} // namespace

std::filesystem::path tokenizerFile(const std::filesystem::path& folder, const std::string& name)
{
    if (std::error_code ignored; !std::filesystem::exists(folder / name, ignored))
        refuse("{}: has no tokenizer: it needs tokenizer.json or {}", folder.string(), name);
    return folder / name;
}

Vocabulary readVocabulary(const std::filesystem::path& folder, const std::string& kind,
                          Vocabulary (*readOlder)(const std::filesystem::path&))
{
    Vocabulary vocabulary{.file = (folder / "tokenizer.json").string()};
    if (std::error_code ignored; !std::filesystem::exists(vocabulary.file, ignored))
        return readOlder(folder);
    readTokenizerJson(vocabulary.file, [&](const nlohmann::json& json) { fillVocabulary(vocabulary, json, kind); });
    return vocabulary;
}

Vocabulary readBytePairFiles(const std::filesystem::path& folder)
{
    Vocabulary vocabulary{.file = tokenizerFile(folder, "vocab.json").string(), .marks = {"<|endoftext|>"}};
    readTokenizerJson(vocabulary.file, [&](const nlohmann::json& json) {
        for (const auto& item : json.items())
            putPiece(vocabulary, item.key(), item.value());
    });
    for (const std::string& line : linesOfFile(tokenizerFile(folder, "merges.txt")))
        if (!line.starts_with("#version"))
            addMerge(vocabulary, line);
    return vocabulary;
}

Vocabulary readWordPieceFile(const std::filesystem::path& folder)
{
    const std::filesystem::path path = tokenizerFile(folder, "vocab.txt");
    return {path.string(), linesOfFile(path), {"[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]"}};
}

} // namespace attnlab
