// QuickJS-ng and Preheat's additions, as one translation unit, so that the additions can reach the
// engine's internals. They hold mechanism only: what to load and bind is decided in Rust.
//
// Unless a comment says otherwise, a function that returns `int` gives 0, or -1 with an exception
// pending, and none takes ownership of its arguments.

// clang-format off
#include "hooks.h"
#include "quickjs-hooked.c"
#include "code.h"

#include "pacing.c"
#include "atoms.c"
#include "reads.c"
#include "accesses.c"
#include "compile.c"
#include "write.c"
#include "relocate.c"
#include "owners.c"
#include "functions.c"
#include "modules.c"
#include "scopes.c"
#include "reentry.c"
#include "loader.c"
#include "links.c"
#include "halt.c"
// clang-format on
