#pragma once

#include <QDialog>

namespace attnlab {

/// Why √d: a slider for the dimension, and what softmax makes of random vectors with and without the scaling.
class ScalingWindow : public QDialog {
public:
    explicit ScalingWindow(QWidget* parent);
};

} // namespace attnlab
