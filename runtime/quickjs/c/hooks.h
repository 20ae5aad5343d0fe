// What the engine calls. `build/hooks.rs` lists the places.

#include <stdlib.h>

#include "quickjs.h"

struct JSFunctionBytecode;
struct JSFunctionDef;
struct JSParseState;
struct JSStackFrame;
struct JSVarRef;

// Compile a module without loading the modules that it requests.
#define PH_EVAL_LEAVE_REQUESTS (1 << 20)

// Stands for a whole namespace in import and export tables. No source can spell a private symbol.
#define PH_ATOM_NAMESPACE JS_ATOM_Private_brand

typedef struct PhRuntime {
    // Atoms from JS_ATOM_END on whose strings lie in an image.
    uint32_t pinned_count;
    // What the code that runs in place would weigh on the heap had it been compiled.
    size_t weight_in_place;
    uint64_t collections;
    // Set whenever a check finds the stack full.
    bool has_overflowed;
    JSClassID owner_class;
    // The innermost drain scope, or NULL.
    struct PhScope *scope;
    uint64_t scopes_begun;
    // How many walks over modules have been made.
    uint64_t walks;
    // When scripts are halted, on the engine's clock. 0: never.
    uint64_t deadline;
    bool is_halted;
    const JSContext *culprit;
} PhRuntime;

// Sets up the atom table, with an image's strings if one is waiting.
static int ph_init_atoms(JSRuntime *rt);
// Keeps the engine from freeing strings that it did not allocate.
static void ph_unpin_atoms(JSRuntime *rt);
// The engine looks UTF-8 up among Latin-1 atoms, and so can take one name for another, depending
// on what has run before. That must not find its way into a payload.
static JSAtom ph_find_ascii_atom(JSRuntime *rt, const char *text, size_t length, int type);

// These two decode a function when its first closure is made.
static JSValue ph_closure(struct JSFunctionBytecode *parent, JSContext *ctx, JSValue function,
                          struct JSVarRef **var_refs, struct JSStackFrame *frame);
static int ph_define_class(struct JSFunctionBytecode *parent, JSContext *ctx, JSValue *sp,
                           JSAtom name, int flags, struct JSVarRef **var_refs,
                           struct JSStackFrame *frame, bool is_computed_name);
// Keeps the engine from freeing what a function only borrows.
static void ph_free_function(JSRuntime *rt, struct JSFunctionBytecode *b);

// Copies a function's text, and notes where in the source it began.
static char *ph_function_source(struct JSParseState *s, const char *start, size_t length);
// These two give a line to syntax errors that the engine reports without one.
static int ph_invalid_regexp(struct JSParseState *s);
static void ph_undefined_private_field(struct JSFunctionDef *function, JSAtom name);

// Shows the collector the loader that a function belongs to.
static void ph_mark_function(JSRuntime *rt, struct JSFunctionBytecode *b, JS_MarkFunc *mark);
// Makes a handler for the end of a module that awaits. It keeps the module's loader alive.
static JSValue ph_module_reaction(JSContext *ctx, JSValueConst module, bool threw);

// Runs a direct link, whose operand is at `*pc`. Gives the number of values pushed, or -1.
static inline int ph_follow_link(JSContext *ctx, struct JSFunctionBytecode *b,
                                 struct JSStackFrame *frame, uint8_t **pc, JSValue *sp);

// Keeps finalization callbacks out of drain scopes.
static int ph_enqueue_outside_scopes(JSContext *ctx, JSJobFunc *job, int argc, JSValueConst *argv);

// These two ask the loader that the running function belongs to, if there is one.
static JSValue ph_import_meta(JSContext *ctx, struct JSFunctionBytecode *b);
static int ph_enqueue_import(JSContext *ctx, int argc, JSValueConst *argv);
// Gives `eval` and `new Function` code the name and the record of its maker.
static JSValue ph_eval(JSContext *ctx, JSValueConst this_obj, const char *text, size_t length,
                       int line, int flags, int scope);

// How far the heap may grow before the next collection.
static size_t ph_headroom_after_collection(JSRuntime *rt);
// Called before each check of that.
static inline void ph_follow_shrinking_heap(JSRuntime *rt);

// A memory checker cannot see into the engine's pools of small blocks. In an unoptimised build,
// PREHEAT_MEMCHECK switches them off.
#ifdef PH_CHECKABLE
static bool ph_avoids_pools;
__attribute__((constructor)) static void ph_choose_allocator(void) {
    ph_avoids_pools = getenv("PREHEAT_MEMCHECK") != NULL;
}
#else
#define ph_avoids_pools false
#endif
