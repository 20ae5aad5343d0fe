// Compiles one source without loading anything else, and reads its import and export tables.

// The offset follows the text's terminating zero.
static char *ph_function_source(JSParseState *s, const char *start, size_t length) {
    char *copy = js_malloc(s->ctx, length + 1 + sizeof(uint32_t));
    if (copy) {
        memcpy(copy, start, length);
        copy[length] = '\0';
        put_u32((uint8_t *)copy + length + 1, start - (const char *)s->buf_start);
    }
    return copy;
}

static uint32_t ph_source_offset(const JSFunctionBytecode *b) {
    return get_u32((const uint8_t *)b->source + b->source_len + 1);
}

// Replaces the pending error of the regular expression compiler.
static int ph_invalid_regexp(JSParseState *s) {
    JSContext *ctx = s->ctx;
    JSValue error = JS_GetException(ctx);
    if (!JS_IsError(error) || JS_VALUE_GET_OBJ(error)->shape->proto !=
                                  JS_VALUE_GET_OBJ(ctx->native_error_proto[JS_SYNTAX_ERROR])) {
        JS_Throw(ctx, error);
        return -1;
    }
    JSValue message = JS_GetProperty(ctx, error, JS_ATOM_message);
    const char *cause = JS_ToCString(ctx, message);
    if (cause)
        js_parse_error(s, "Invalid regular expression: %s", cause);
    JS_FreeCString(ctx, cause);
    JS_FreeValue(ctx, message);
    JS_FreeValue(ctx, error);
    return -1;
}

// Private names are resolved after parsing, when only the place of their function is known.
static void ph_undefined_private_field(JSFunctionDef *function, JSAtom name) {
    JSContext *ctx = function->ctx;
    const char *file = JS_AtomToCString(ctx, function->filename);
    if (!file)
        return;
    JSParseState place = {.ctx = ctx, .filename = file};
    place.token.line_num = function->line_num;
    place.token.col_num = function->col_num;
    char text[ATOM_GET_STR_BUF_SIZE];
    js_parse_error(&place, "undefined private field '%s'",
                   JS_AtomGetStr(ctx, text, sizeof text, name));
    JS_FreeCString(ctx, file);
}

// When the stack fills up while the parser looks ahead, it takes that for an answer and goes on.
// What comes of it, a syntax error or code, says nothing about the source.
static JSValue ph_compile(JSContext *ctx, const char *text, size_t length, const char *name,
                          int first_line, int flags) {
    ctx->rt->ph.has_overflowed = false;
    flags |= JS_EVAL_FLAG_COMPILE_ONLY;
    JSValue result = JS_EvalInternal(ctx, JS_UNDEFINED, text, length, name, first_line, flags, -1);
    if (!ctx->rt->ph.has_overflowed)
        return result;
    JS_FreeValue(ctx, result);
    return JS_ThrowStackOverflow(ctx);
}

// `text` and `name` end in a zero. The context owns the module, until a loader adopts it.
JSModuleDef *ph_compile_module(JSContext *ctx, const char *text, size_t length, const char *name) {
    int flags = JS_EVAL_TYPE_MODULE | PH_EVAL_LEAVE_REQUESTS;
    JSValue module = ph_compile(ctx, text, length, name, 1, flags);
    if (JS_IsException(module))
        return NULL;
    JSModuleDef *m = JS_VALUE_GET_PTR(module);
    JS_FreeValue(ctx, module);
    ph_find_unread(JS_VALUE_GET_PTR(m->func_obj));
    return m;
}

// Throws what is wrong with `text` as a script.
int ph_check_script(JSContext *ctx, const char *text, size_t length, const char *name) {
    JSValue script = ph_compile(ctx, text, length, name, 1, JS_EVAL_TYPE_GLOBAL);
    JS_FreeValue(ctx, script);
    return JS_IsException(script) ? -1 : 0;
}

// Compiles `(function (...) {` on line 0, a source, and `})`. Returns that function's bytecode.
JSValue ph_compile_wrapper(JSContext *ctx, const char *text, size_t length, const char *name) {
    JSValue script = ph_compile(ctx, text, length, name, 0, JS_EVAL_TYPE_GLOBAL);
    if (JS_IsException(script))
        return script;

    JSFunctionBytecode *outer = JS_VALUE_GET_PTR(script);
    JSFunctionBytecode *wrapper = NULL;
    if (outer->cpool_count == 1 && JS_VALUE_GET_TAG(outer->cpool[0]) == JS_TAG_FUNCTION_BYTECODE)
        wrapper = JS_VALUE_GET_PTR(outer->cpool[0]);
    JSValue result;
    // A source with a stray `}` could close the wrapper early and still parse.
    if (wrapper && (size_t)wrapper->source_len == length - 2 && !wrapper->closure_var_count) {
        // The wrapper's own text is not in the file.
        js_free(ctx, wrapper->source);
        wrapper->source = NULL;
        wrapper->source_len = 0;
        result = js_dup(outer->cpool[0]);
    } else {
        result = JS_ThrowSyntaxError(ctx, "unexpected '}'");
    }
    JS_FreeValue(ctx, script);
    return result;
}

// One row of a compiled module's tables. The atoms and the value are borrowed.
typedef struct PhRow {
    JSValue attributes;
    JSAtom name;          // a specifier, or an exported name
    JSAtom imported_name; // JS_ATOM_NULL for a namespace
    int32_t request;      // -1 for a local export
    uint32_t variable;
} PhRow;

static JSAtom ph_unless_namespace(JSAtom name) {
    return name == PH_ATOM_NAMESPACE ? JS_ATOM_NULL : name;
}

// Each of these four returns false past the last row.

bool ph_request_row(const JSModuleDef *m, int i, PhRow *row) {
    if (i >= m->req_module_entries_count)
        return false;
    row->name = m->req_module_entries[i].module_name;
    row->attributes = m->req_module_entries[i].attributes;
    return true;
}

bool ph_import_row(const JSModuleDef *m, int i, PhRow *row) {
    if (i >= m->import_entries_count)
        return false;
    row->imported_name = ph_unless_namespace(m->import_entries[i].import_name);
    row->request = m->import_entries[i].req_module_idx;
    row->variable = m->import_entries[i].var_idx;
    return true;
}

bool ph_export_row(const JSModuleDef *m, int i, PhRow *row) {
    if (i >= m->export_entries_count)
        return false;
    const JSExportEntry *entry = &m->export_entries[i];
    row->name = entry->export_name;
    if (entry->export_type == JS_EXPORT_TYPE_LOCAL) {
        row->request = -1;
        row->variable = entry->u.local.var_idx;
    } else {
        row->request = entry->u.req_module_idx;
        row->imported_name = ph_unless_namespace(entry->local_name);
    }
    return true;
}

bool ph_star_row(const JSModuleDef *m, int i, PhRow *row) {
    if (i >= m->star_export_entries_count)
        return false;
    row->request = m->star_export_entries[i].req_module_idx;
    return true;
}
