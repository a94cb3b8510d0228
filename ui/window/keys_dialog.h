#pragma once

class QWidget;

namespace attnlab {

void showKeys(QWidget* parent);

} // namespace attnlab
