#include "core/base/names.h"
#include "core/scene/edits.h"
#include "core/scene/goal.h"
#include "ui/editors/number_view.h"
#include "ui/editors/setting_controls.h"
#include "ui/editors/views.h"

namespace attnlab {
namespace {

class StageView : public NumberView {
public:
    explicit StageView(Player& player) : NumberView(player, stageFigure)
    {
        setObjectName("stage");
        setAccessibleName(qsay("Stage"));
        connect(&player, &Player::moved, this, [this] { setAccessibleDescription(describeStage(moment())); });
    }

protected:
    void select(const std::optional<Cell>& cell) override
    {
        // The rows stay where they are under the mouse.
        if (const int firstRow = picture().firstRow; cell && firstRow != moment().view.firstRow)
            player().adjust([&](Viewpoint& view) { view.firstRow = firstRow; }, false);
        player().select(cell);
    }

    std::optional<Cell> selected() const override { return moment().view.selection; }

    void moveSelection(int down, int right, int onward) override
    {
        select(onward != 0 ? nextNumber(moment(), onward) : neighbouringNumber(moment(), down, right));
    }

    void activate(const Target& target, QPoint globalPoint) override
    {
        const Cell& cell = target.cell;
        if (const auto remedy = moment().problem ? moment().problem->remedy : moment().trace->remedy;
            remedy && target.kind == Target::Kind::Remedy) {
            remedy->edit ? perform(document(), *remedy) : document().fetchModel();
        } else if (target.kind == Target::Kind::Choice) {
            const auto choose = moment().sheet.block(cell.block).choose;
            document().edit(qsay("pick a word"), [&](Scene& scene) { choose(scene, cell.col); });
        } else if (target.kind == Target::Kind::Word) {
            showWordMenu(cell.row, globalPoint);
        } else {
            goTo(target);
        }
    }

    bool scrollRows(int rows) override
    {
        const int firstRow = std::max(0, picture().firstRow + rows);
        if (rows == 0 || !picture().scrolls)
            return false;
        player().adjust(
            [&](Viewpoint& view) {
                view.firstRow = firstRow;
                view.selection.reset();
            },
            false);
        return true;
    }

    /// What a click on a word or a choice does, from the keyboard.
    void keyPressEvent(QKeyEvent* event) override
    {
        const std::optional<Cell> cell = selected();
        const Block* block = cell ? moment().sheet.find(cell->block) : nullptr;
        const bool enter = event->key() == Qt::Key_Return || event->key() == Qt::Key_Enter;
        const Mark* word = picture().find({Target::Kind::Word, {moment().panel().keys, moment().panel().key}});
        if ((event->key() == Qt::Key_W || event->key() == Qt::Key_Menu) && word != nullptr)
            showWordMenu(moment().panel().key, mapToGlobal(word->rect.bottomRight().toPoint()));
        else if (enter && cell && block != nullptr && block->choose)
            activate({Target::Kind::Choice, *cell}, {});
        else if (enter && !cell && picture().find({Target::Kind::Remedy}) != nullptr)
            activate({Target::Kind::Remedy}, {});
        else
            NumberView::keyPressEvent(event);
    }

private:
    void showWordMenu(int key, QPoint globalPoint)
    {
        const Mark* word = picture().find({Target::Kind::Word, {moment().panel().keys, key}});
        const Scene& scene = document().scene();
        if (word == nullptr || !moment().trace->maskable || !moment().panel().maskable)
            return;
        auto* menu = new QMenu(this);
        menu->setAttribute(Qt::WA_DeleteOnClose);
        const Mask& mask = scene.attention.mask;
        const QString name = literalLabel(inQuotes(moment().panel().keyLabels[key]));
        menu->addAction(
            mask.padding.contains(key) ? qsay("Unblock {name}", name) : qsay("Block {name} (padding)", name), this,
            editAction(document(), qsay("block a word"), [key](Scene& edited) { togglePadding(edited, key); }));
        const int query = moment().step().row;
        if (query >= 0 && moment().step().stageIndex(StageKind::Score) >= 0) {
            const bool blocked =
                query < mask.blocked.rows() && key < mask.blocked.cols() && mask.blocked(query, key) != 0;
            menu->addAction(blocked ? qsay("Unblock it in this step") : qsay("Block it in this step only"), this,
                            [this, cell = SiteCell{query, key}] { toggleBlockedCell(player(), cell); });
        }
        const SceneLayout layout = layoutOf(scene);
        if (query >= 0 && isAmong("looks", layout.goals))
            addChecked(
                *menu,
                literalLabel(say("Target: {query} should look here", inQuotes(moment().site().queries.shown()[query]))),
                isAmong(std::pair(query, key), scene.goal.looks),
                editAction(document(), qsay("set a target"), [=](Scene& edited) { toggleLook(edited, query, key); }));
        if (const InputSpec* table = labelOwner(layout, layout.keyAxis);
            table != nullptr && key < scene.numbers(table->key).rows()) {
            menu->addSeparator();
            addWordActions(*menu, table->key, key, word->rect);
        }
        menu->popup(globalPoint);
    }
};

} // namespace

QWidget* stageView(Player& player)
{
    return new StageView(player);
}

void toggleBlockedCell(Player& player, SiteCell cell)
{
    if (!player.moment()->trace->maskable || !player.moment()->site().maskable)
        return;
    const SiteNumbers& weights = player.moment()->site().numbers;
    player.document().edit(qsay("block a cell"), [cell, rows = weights.rows(), cols = weights.cols()](Scene& scene) {
        toggleBlocked(scene, cell.query, cell.key, rows, cols);
    });
}

} // namespace attnlab
