#include "core/trace/site_numbers.h"

#include <mutex>

namespace attnlab {

struct SiteNumbers::Latest {
    std::mutex mutex;
    std::weak_ptr<const DerivedRows> whole;
};

SiteNumbers::SiteNumbers(std::shared_ptr<const Matrix> weights, Derive derive)
    : m_doubles(std::move(weights)), m_derive(std::move(derive)), m_latest(std::make_shared<Latest>())
{
}

SiteNumbers::SiteNumbers(std::shared_ptr<const FloatMatrix> weights, Derive derive)
    : m_floats(std::move(weights)), m_derive(std::move(derive)), m_latest(std::make_shared<Latest>())
{
}

std::vector<double> SiteNumbers::weightsOf(int row) const
{
    return m_floats ? std::vector<double>(m_floats->row(row).begin(), m_floats->row(row).begin() + cols())
                    : std::vector<double>(m_doubles->row(row).begin(), m_doubles->row(row).begin() + cols());
}

Matrix SiteNumbers::weights(int first, int count) const
{
    const auto part = [&](const auto& all) {
        return Matrix(all.span().middleRows(first, count).middleCols(0, cols()));
    };
    return m_floats ? part(*m_floats) : part(*m_doubles);
}

FlagMatrix SiteNumbers::blockedRows(int first, int count) const
{
    return flags ? FlagMatrix(flags->span().middleRows(first, count).middleCols(0, cols())) : FlagMatrix(count, cols());
}

int SiteNumbers::visibleKeys(int row) const
{
    return flags ? static_cast<int>(std::ranges::count(flags->row(row).first(cols()), 0)) : cols();
}

DerivedRows SiteNumbers::derived(int first, int count) const
{
    DerivedRows rows = m_derive ? m_derive(first, count) : DerivedRows();
    if (rows.scores.cols() > m_mostKeys)
        rows.scores = rows.scores.middleCols(0, m_mostKeys);
    return rows;
}

SiteNumbers SiteNumbers::firstKeys(int count) const
{
    SiteNumbers part = *this;
    part.m_mostKeys = count;
    part.m_latest = std::make_shared<Latest>();
    return part;
}

std::shared_ptr<const DerivedRows> SiteNumbers::derived() const
{
    const std::scoped_lock lock(m_latest->mutex);
    std::shared_ptr<const DerivedRows> whole = m_latest->whole.lock();
    if (!whole)
        m_latest->whole = whole = std::make_shared<const DerivedRows>(derived(0, rows()));
    return whole;
}

std::shared_ptr<const FlagMatrix> sharedFlags(const FlagMatrix& blocked, std::shared_ptr<const FlagMatrix> like)
{
    if (like && *like == blocked)
        return like;
    const bool any = std::find(blocked.values().begin(), blocked.values().end(), 1) != blocked.values().end();
    return any ? std::make_shared<const FlagMatrix>(blocked) : nullptr;
}

} // namespace attnlab
