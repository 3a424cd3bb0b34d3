#pragma once

#include "view/canvas.h"

namespace tanks {

/// Readies WebGL on the page's canvas. False if the browser has none.
bool StartPainting(const char* selector);

void Paint(const Canvas& canvas);

}  // namespace tanks
