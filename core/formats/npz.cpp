#include "core/base/error.h"
#include "core/base/limits.h"
#include "core/base/names.h"
#include "core/formats/weight_readers.h"
#include "core/text/unicode.h"

#include <zip.h>

namespace attnlab {
namespace {

constexpr int mostNpzMembers = 2048;
constexpr int longestNpzWord = 1024;

struct NpzMember {
    std::string name;
    zip_uint64_t index = 0;
    NpyHeader header;
};

class NpzArchive {
public:
    /// The bytes must outlive this.
    explicit NpzArchive(std::string_view bytes)
    {
        zip_error_t error;
        zip_error_init(&error);
        zip_source_t* source = zip_source_buffer_create(bytes.data(), bytes.size(), 0, &error);
        m_zip.reset(source != nullptr ? zip_open_from_source(source, ZIP_RDONLY, &error) : nullptr);
        const std::string cause = zip_error_strerror(&error);
        zip_error_fini(&error);
        if (!m_zip) {
            zip_source_free(source);
            refuse("is a damaged or incomplete zip archive: {}", cause);
        }
    }

    /// Only their headers are unpacked.
    std::vector<NpzMember> members() const
    {
        const zip_int64_t count = zip_get_num_entries(m_zip.get(), 0);
        if (count > mostNpzMembers)
            refuse("the archive has {} members, past the limit of {}", count, mostNpzMembers);
        std::vector<NpzMember> members;
        for (zip_int64_t index = 0; index < count; ++index) {
            zip_stat_t entry;
            if (zip_stat_index(m_zip.get(), index, 0, &entry) != 0 || !std::string_view(entry.name).ends_with(".npy") ||
                std::string_view(entry.name).starts_with("__MACOSX/"))
                continue;
            std::string name = entry.name;
            name.resize(name.size() - 4);
            const NpyHeader header =
                within(inQuotes(name), [&] { return parseNpyHeader(unpacked(index, longestNpyHeader, false)); });
            members.push_back({name, static_cast<zip_uint64_t>(index), header});
        }
        return members;
    }

    /// As many bytes as the header calls for, and no more, whatever the archive claims.
    std::string contents(const NpzMember& member) const
    {
        ImportBudget().spend(member.header.shape);
        const std::size_t size = member.header.fileSize();
        if (size > limits::fileBytes + longestNpyHeader)
            refuse("unpacks to {} MB, past the limit of {} MB for a file", size >> 20U, limits::fileBytes >> 20U);
        return unpacked(member.index, size, true);
    }

private:
    std::string unpacked(zip_uint64_t index, std::size_t most, bool whole) const
    {
        const std::unique_ptr<zip_file_t, decltype(&zip_fclose)> file(zip_fopen_index(m_zip.get(), index, 0),
                                                                      zip_fclose);
        if (!file)
            refuse("cannot be unpacked: {}", zip_strerror(m_zip.get()));
        // It grows with what arrives, and asks for a byte too many, because the checksum is tested at the end.
        const std::size_t wanted = most + (whole ? 1 : 0);
        std::string bytes;
        for (zip_int64_t arrived = 1; arrived > 0 && bytes.size() < wanted;) {
            const std::size_t before = bytes.size();
            bytes.resize(std::min(wanted, std::max(2 * before, longestNpyHeader)));
            arrived = zip_fread(file.get(), bytes.data() + before, bytes.size() - before);
            if (arrived < 0)
                refuse("cannot be unpacked: {}", zip_file_strerror(file.get()));
            bytes.resize(before + arrived);
        }
        if (bytes.size() > most)
            refuse("unpacks to more than the limit of {} bytes that its header sets", most);
        return bytes;
    }

    std::unique_ptr<zip_t, decltype(&zip_discard)> m_zip{nullptr, zip_discard};
};

bool nameMentions(const NpzMember& member, std::initializer_list<const char*> words)
{
    const std::string name = lowerCased(member.name);
    return std::ranges::any_of(words, [&](const char* word) { return name.find(word) != name.npos; });
}

/// A matrix of floats that is named like attention, with the most dimensions; the first of equals.
const NpzMember& likeliestMember(const std::vector<NpzMember>& members)
{
    const auto merit = [](const NpzMember& m) {
        return std::tuple(m.header.holdsNumbers(), m.header.shape.size() >= 2, m.header.kind == 'f',
                          nameMentions(m, {"att", "align"}), m.header.shape.size());
    };
    return *std::ranges::max_element(members, {}, merit);
}

/// A list of words labels the axis that its name points to, or else any axis of its length that has no labels.
void labelFromMembers(const NpzArchive& archive, const std::vector<NpzMember>& members, WeightStack& stack)
{
    for (const NpzMember& member : members) {
        const NpyHeader& header = member.header;
        if (header.kind != 'U' || header.shape.size() != 1 || header.width > longestNpzWord)
            continue;
        const bool ofRows = nameMentions(member, {"quer", "target", "tgt", "trg", "row", "output"});
        const bool ofColumns = nameMentions(member, {"key", "source", "src", "col", "input"});
        for (const auto& [labels, size, own] :
             {std::tuple(&stack.queries, stack.rows(), ofRows), std::tuple(&stack.keys, stack.cols(), ofColumns)})
            if (header.shape[0] == std::uint64_t(size) && (own || (!ofRows && !ofColumns && labels->empty())))
                *labels = within(inQuotes(member.name), [&] { return parseNpyWords(archive.contents(member)); });
    }
}

} // namespace

WeightFile parseNpz(std::string_view bytes, const std::string& array)
{
    const NpzArchive archive(bytes);
    const std::vector<NpzMember> members = archive.members();
    if (members.empty())
        refuse("is a zip archive without .npy arrays; save a spreadsheet as CSV, and a tensor with numpy.save");
    std::vector<std::string> numeric;
    for (const NpzMember& member : members)
        if (member.header.holdsNumbers())
            numeric.push_back(member.name);
    const int exact = indexOf(members, array, &NpzMember::name);
    const NpzMember& chosen = array.empty() ? likeliestMember(members)
                              : exact >= 0  ? members[exact]
                                            : itemNamed("array", array, members);
    WeightFile file = within(inQuotes(chosen.name), [&] {
        chosen.header.requireNumbers();
        return parseNpy(archive.contents(chosen));
    });
    labelFromMembers(archive, members, file.stacks[0]);
    file.format = fmt::format("{}, {}", inQuotes(chosen.name), file.format);
    if (numeric.size() > 1)
        file.format += fmt::format(", one of {} in the archive", numeric.size());
    file.arrays = std::move(numeric);
    file.choices.array = chosen.name;
    return file;
}

} // namespace attnlab
