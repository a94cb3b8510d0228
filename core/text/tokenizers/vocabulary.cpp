#include "core/base/error.h"
#include "core/base/lists.h"
#include "core/base/split.h"
#include "core/files/base64.h"
#include "core/files/model_config.h"
#include "core/files/text_file.h"
#include "core/text/tokenizers/tokenizer.h"

#include <nlohmann/json.hpp>

namespace attnlab {
namespace {

/// Calls read(the file's JSON object). Refusals name the file.
void readTokenizerJson(const ModelConfig& file, const std::function<void(const nlohmann::json&)>& read)
{
    try {
        within(file.path(), [&] { read(file.json()); });
    } catch (const nlohmann::json::exception& error) {
        refuse("{path}: is damaged: {cause}", file.path(), error.what());
    }
}

void putPiece(Vocabulary& vocabulary, const std::string& piece, const nlohmann::json& number)
{
    constexpr int mostPieces = 1 << 20;
    const auto id = number.get<std::int64_t>();
    if (id < 0 || id >= mostPieces)
        refuse("is damaged: a token has the id {id}", id);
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
std::string sentencePieceProto(const nlohmann::json& json, bool byClass)
{
    const std::string unknownType = "\x18\x02";
    std::string proto = protoField(1, protoField(1, "<unk>") + unknownType) + protoField(1, protoField(1, "▁"));
    // SentencePiece itself squeezes spaces, cuts at them and marks the words.
    for (const nlohmann::json* step : stepsOf(json, "normalizer", "normalizers")) {
        const std::string type = step->at("type");
        if (type == "Precompiled") {
            const std::optional<std::string> map = fromBase64(step->at("precompiled_charsmap").get<std::string>());
            if (!map)
                refuse("is damaged: its character map is not in base64");
            proto += protoField(3, protoField(2, *map));
        } else if (type != "Strip" && (type != "Replace" || step->at("pattern").value("Regex", "") != " {2,}")) {
            refuseStep("normalizer", type);
        }
    }
    bool marksWords = false;
    bool dropsSpaces = byClass;
    for (const nlohmann::json* step : stepsOf(json, "pre_tokenizer", "pretokenizers")) {
        const std::string type = step->at("type");
        if (type != "WhitespaceSplit" && type != "Metaspace")
            refuseStep("pre_tokenizer", type);
        dropsSpaces = dropsSpaces || type == "WhitespaceSplit";
        marksWords = marksWords || (step->value("replacement", "") == "▁" && step->value("add_prefix_space", true) &&
                                    step->value("prepend_scheme", "always") == "always");
    }
    if (!marksWords)
        refuseStep("pre_tokenizer", say("without a Metaspace that always prepends"));
    if (!dropsSpaces)
        refuseStep("pre_tokenizer", say("without a WhitespaceSplit"));
    return proto;
}

void readPieceModel(Vocabulary& vocabulary, const nlohmann::json& model, const std::string& kind)
{
    vocabulary.wordLevel = kind == "BPE" && model.value("type", kind) == "WordLevel";
    if (const std::string found = model.value("type", kind); found != kind && !vocabulary.wordLevel)
        refuse("holds a {found} tokenizer, but this architecture is supported only with {kind}", found, kind);
    for (const char* key : {"byte_fallback", "dropout", "end_of_word_suffix", "continuing_subword_prefix"})
        if (kind != "WordPiece" && model.contains(key) && (kind != "BPE" || key != std::string_view("byte_fallback")))
            if (const nlohmann::json& value = model.at(key);
                !value.is_null() && value != false && value != 0 && value.dump() != R"("")")
                refuseStep("model’s", key);
    if (kind == "Unigram") {
        for (const nlohmann::json& entry : model.at("vocab")) {
            vocabulary.pieces.push_back(entry.at(0).get<std::string>());
            vocabulary.scores.push_back(entry.at(1).get<float>());
        }
        vocabulary.unknown = model.at("unk_id").get<int>();
        if (vocabulary.unknown < 0 || vocabulary.unknown >= sizeOf(vocabulary.scores))
            refuse("is damaged: its unk_id, {unknown}, is not a token's", vocabulary.unknown);
        return;
    }
    for (const auto& item : model.at("vocab").items())
        putPiece(vocabulary, item.key(), item.value());
    if (model.contains("unk_token") && !model.at("unk_token").is_null())
        vocabulary.unknownPiece = model.at("unk_token");
    if (kind == "WordPiece") {
        vocabulary.continuation = model.value("continuing_subword_prefix", "##");
        vocabulary.longestWord = static_cast<int>(std::clamp(model.value("max_input_chars_per_word", 100.0), 0.0, 1e9));
        return;
    }
    if (vocabulary.wordLevel)
        return;
    vocabulary.fallsBackToBytes = model.value("byte_fallback", false);
    vocabulary.fusesUnknown = model.value("fuse_unk", false);
    vocabulary.takesWholeWords = model.value("ignore_merges", false);
    for (const nlohmann::json& merge : model.at("merges")) {
        if (merge.is_string())
            addMerge(vocabulary, merge.get<std::string>());
        else
            vocabulary.merges.emplace_back(merge.at(0).get<std::string>(), merge.at(1).get<std::string>());
    }
}

void readPostProcessor(Vocabulary& vocabulary, const nlohmann::json& json)
{
    for (const nlohmann::json* step : stepsOf(json, "post_processor", "processors")) {
        const std::string type = step->at("type");
        std::vector<std::string> before;
        if (type == "BertProcessing" || type == "RobertaProcessing") {
            before.push_back(step->at("cls").at(0));
            vocabulary.after.push_back(step->at("sep").at(0));
        } else if (type == "TemplateProcessing") {
            for (bool past = false; const nlohmann::json& item : step->at("single")) {
                if (item.front().value("type_id", 0) != 0 || (past && item.contains("Sequence")))
                    refuseStep("post_processor", say("{type} with a second segment or text", type));
                past = past || item.contains("Sequence");
                if (item.contains("SpecialToken"))
                    for (const nlohmann::json& token :
                         step->at("special_tokens").at(item.front().at("id").get<std::string>()).at("tokens"))
                        (past ? vocabulary.after : before).push_back(token);
            }
        } else if (type != "ByteLevel") {
            refuseStep("post_processor", type);
        }
        vocabulary.before.insert(vocabulary.before.begin(), before.begin(), before.end());
    }
}

/// A text, or a table with its flags. The first mention of a token counts.
const std::string& addToken(Vocabulary& vocabulary, const nlohmann::json& token, bool special)
{
    if (token.is_string())
        return vocabulary.added.emplace_back(AddedToken{token, special, !special}).text;
    special = token.value("special", special);
    return vocabulary.added
        .emplace_back(AddedToken{token.at("content"), special, token.value("normalized", !special),
                                 token.value("lstrip", false), token.value("rstrip", false),
                                 token.value("single_word", false)})
        .text;
}

/// From tokenizer_config.json or special_tokens_map.json.
void readNamedTokens(Vocabulary& vocabulary, const nlohmann::json& json)
{
    for (const auto& item : json.items()) {
        const std::string& key = item.key();
        if (key == "additional_special_tokens" || key == "extra_special_tokens")
            for (const nlohmann::json& token : item.value())
                addToken(vocabulary, token, true);
        else if (key.ends_with("_token") && (item.value().is_string() || item.value().is_object()))
            vocabulary.roles[key] = addToken(vocabulary, item.value(), true);
        else if (item.value().is_null())
            vocabulary.roles.erase(key);
    }
}

/// The older files declare no pipeline, so it is the one that their kind has always had.
TextPipeline usualPipeline(const TokenizerKind& own, const ModelConfig& settings)
{
    const std::string& kind = own.model;
    settings.require({{"add_bos_token", false}, {"add_eos_token", kind == "Unigram"}, {"do_basic_tokenize", true}});
    if (kind == "Unigram")
        return {};
    return TextPipeline::of(
        nlohmann::json::parse(
            !own.steps.empty() ? own.steps
            : kind == "BPE"
                ? R"({"pre_tokenizer": {"type": "ByteLevel", "add_prefix_space": false}})"
                : R"({"normalizer": {"type": "BertNormalizer"}, "pre_tokenizer": {"type": "BertPreTokenizer"}})"),
        settings);
}

/// Llama 2's class marks the spaces in a way of its own, whatever the file declares.
void followLlamaClass(Vocabulary& vocabulary, const ModelConfig& settings)
{
    const char* scheme = !settings.get("add_prefix_space", true) ? "never"
                         : settings.get("legacy", false)         ? "always"
                                                                 : "first";
    vocabulary.pipeline = TextPipeline::of(
        {{"pre_tokenizer", {{"type", "Metaspace"}, {"prepend_scheme", scheme}, {"split", false}}}}, settings);
    vocabulary.fallsBackToBytes = vocabulary.fusesUnknown = true;
}

void readDeclared(Vocabulary& vocabulary, const nlohmann::json& json, const TokenizerKind& own,
                  const ModelConfig& settings, bool byClass)
{
    const std::string& kind = own.model;
    readPieceModel(vocabulary, json.at("model"), kind);
    vocabulary.ownPieces = sizeOf(vocabulary.pieces);
    if (kind == "Unigram")
        vocabulary.sentencePieceModel = sentencePieceProto(json, byClass);
    else
        vocabulary.pipeline = TextPipeline::of(byClass && !own.steps.empty() ? nlohmann::json::parse(own.steps) : json,
                                               byClass ? settings : ModelConfig::optional({}));
    const std::vector<const nlohmann::json*> decoders = stepsOf(json, "decoder", "decoders");
    vocabulary.spacesPieces = decoders.empty() && !isAmong(" ", vocabulary.pieces) && !isAmong("▁", vocabulary.pieces);
    if (vocabulary.pipeline.byteLevel ? kind != "BPE" || vocabulary.wordLevel : kind == "BPE" && byClass)
        refuseStep("model", vocabulary.pipeline.byteLevel
                                ? say("{kind} with ByteLevel", vocabulary.wordLevel ? "WordLevel" : kind)
                                : say("BPE without ByteLevel"));
    readPostProcessor(vocabulary, json);
    for (const nlohmann::json* step : decoders)
        vocabulary.tidiesPieces = vocabulary.tidiesPieces || step->value("cleanup", false);
    for (const nlohmann::json& token : json.at("added_tokens"))
        putPiece(vocabulary, addToken(vocabulary, token, false), token.at("id"));
}

/// Whether transformers would use a class of this kind, which heeds tokenizer_config.json, rather than take
/// tokenizer.json as it stands. Refuses any other class, since its steps are in its code.
bool isBuiltByClass(const std::filesystem::path& folder, const ModelConfig& settings, const TokenizerKind& kind)
{
    const ModelConfig config = ModelConfig::optional(folder / "config.json");
    const ModelConfig& naming = settings.has("tokenizer_class") ? settings : config;
    auto name = naming.get<std::string>("tokenizer_class");
    if (name.ends_with("Fast"))
        name.resize(name.size() - 4);
    if (name.empty())
        return !isAmong(config.get<std::string>("model_type"),
                        std::array{"llama", "mistral"}); // they have no class of their own
    if (!isAmong(name, kind.classes) && name != "TokenizersBackend" && name != "PreTrainedTokenizer" &&
        name != "LlamaTokenizer") // which leaves byte pairs to the file
        naming.unsupported("tokenizer_class", listed(kind.classes) + ", TokenizersBackend");
    return isAmong(name, kind.classes);
}

/// The list in tokenizer_config.json wins over tokenizer.json, and takes the place of the two older files.
void readAddedTokens(Vocabulary& vocabulary, const std::filesystem::path& folder, const ModelConfig& settings)
{
    const bool listsThem = settings.json().contains("added_tokens_decoder");
    const auto older = [&](const char* name) { return ModelConfig::optional(listsThem ? "" : folder / name); };
    const std::vector<AddedToken> declared = std::exchange(vocabulary.added, {});
    readTokenizerJson(settings.section("added_tokens_decoder"), [&](const nlohmann::json& json) {
        for (const auto& token : json.items())
            putPiece(vocabulary, addToken(vocabulary, token.value(), false), nlohmann::json::parse(token.key()));
    });
    vocabulary.added.insert(vocabulary.added.end(), declared.begin(), declared.end());
    for (const ModelConfig& file : {settings, older("special_tokens_map.json")})
        readTokenizerJson(file, [&](const nlohmann::json& json) { readNamedTokens(vocabulary, json); });
    for (const auto& [role, text] : vocabulary.roles)
        vocabulary.added.push_back({text});
    readTokenizerJson(older("added_tokens.json"), [&](const nlohmann::json& json) {
        for (const auto& item : json.items())
            putPiece(vocabulary, addToken(vocabulary, item.key(), false), item.value());
    });
}

} // namespace

std::filesystem::path tokenizerFile(const std::filesystem::path& folder, const std::string& name)
{
    if (std::error_code ignored; !std::filesystem::exists(folder / name, ignored))
        refuse("{folder}: has no tokenizer: it needs tokenizer.json or {name}", folder.string(), name);
    return folder / name;
}

Vocabulary readVocabulary(const std::filesystem::path& folder, const TokenizerKind& kind)
{
    const ModelConfig settings = ModelConfig::optional(folder / "tokenizer_config.json");
    settings.require({{"split_special_tokens", false}, {"fix_mistral_regex", false}, {"fast_tokenizer_files"}});
    Vocabulary vocabulary{.file = (folder / "tokenizer.json").string()};
    std::error_code ignored;
    const bool declared = std::filesystem::exists(vocabulary.file, ignored);
    const bool byClass = isBuiltByClass(folder, settings, kind) || !declared;
    if (declared) {
        readTokenizerJson(ModelConfig(vocabulary.file),
                          [&](const nlohmann::json& json) { readDeclared(vocabulary, json, kind, settings, byClass); });
        if (!vocabulary.pipeline.byteLevel &&
            settings.get<std::string>("tokenizer_class").starts_with("LlamaTokenizer") &&
            ModelConfig::optional(folder / "config.json").get<std::string>("model_type") == "llama")
            followLlamaClass(vocabulary, settings);
    } else {
        vocabulary = kind.readOlder(folder);
        vocabulary.ownPieces = sizeOf(vocabulary.pieces);
        vocabulary.pipeline = usualPipeline(kind, settings);
    }
    if (byClass)
        vocabulary.roles = kind.roles;
    readAddedTokens(vocabulary, folder, settings);
    if (!byClass) // the usual names still tell the mask and the separator, but add no token
        vocabulary.roles.insert(kind.roles.begin(), kind.roles.end());
    const auto inRole = [&](const std::string& role) {
        if (!vocabulary.roles.contains(role))
            settings.unsupported(role, say("a token"));
        return vocabulary.roles.at(role);
    };
    if (byClass && !kind.after.empty()) { // GPT-2's class keeps the marks of tokenizer.json
        vocabulary.before = collect(kind.before, inRole);
        vocabulary.after = collect(kind.after, inRole);
    }
    if (byClass && kind.model == "WordPiece") {
        vocabulary.unknownPiece = inRole("unk_token");
        vocabulary.tidiesPieces = true;
    }
    vocabulary.tidiesText =
        settings.get("clean_up_tokenization_spaces", false) &&
        (kind.model != "BPE" ||
         settings.get("clean_up_tokenization_spaces_for_bpe_even_though_it_will_corrupt_output", false));
    return vocabulary;
}

Vocabulary readBytePairFiles(const std::filesystem::path& folder)
{
    Vocabulary vocabulary{.file = tokenizerFile(folder, "vocab.json").string()};
    readTokenizerJson(ModelConfig(vocabulary.file), [&](const nlohmann::json& json) {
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
    return {path.string(), linesOfFile(path)};
}

} // namespace attnlab
