#pragma once

// The JavaScript and CSS bundles that the build generates from analyzer/page, as NUL-terminated
// strings.
extern "C" const char kPageScript[];
extern "C" const char kPageStyle[];
