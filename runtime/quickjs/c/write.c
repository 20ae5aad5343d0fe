// Writes freshly compiled functions in the form that `code.h` draws. Nothing in it depends on the
// file's name, and the same source always gives the same bytes.

typedef struct PhWriter {
    JSContext *ctx;
    DynBuf code;
    DynBuf lines;
    DynBuf atom_sites; // uint32_t offsets in `code`, ascending
    uint32_t text_start;
    uint64_t weight;
    bool failed;
} PhWriter;

static uint32_t ph_align(PhWriter *w) {
    while (w->code.size % 4 && !dbuf_error(&w->code))
        dbuf_putc(&w->code, 0);
    return w->code.size;
}

static void ph_note_atom(PhWriter *w, JSAtom atom, uint32_t site) {
    if (!ph_is_relocated(atom))
        return;
    w->failed |= JS_AtomGetKind(w->ctx, atom) != JS_ATOM_KIND_STRING;
    dbuf_put_u32(&w->atom_sites, site);
}

static uint32_t ph_write_function(PhWriter *w, const JSFunctionBytecode *b);
static PhConstant ph_write_constant(PhWriter *w, JSValueConst value);

// Writes what `values` point to. The caller frees the result.
static DynBuf ph_write_constants(PhWriter *w, const JSValue *values, uint32_t count) {
    DynBuf constants;
    dbuf_init(&constants);
    for (uint32_t i = 0; i < count; i++) {
        PhConstant constant = ph_write_constant(w, values[i]);
        dbuf_put(&constants, &constant, sizeof constant);
    }
    w->failed |= dbuf_error(&constants);
    return constants;
}

static uint32_t ph_write_template(PhWriter *w, JSValueConst cooked) {
    JSContext *ctx = w->ctx;
    JSValue raw = JS_GetProperty(ctx, cooked, JS_ATOM_raw);
    uint32_t count = 0;
    w->failed |= js_get_length32(ctx, &count, cooked) != 0;
    DynBuf parts;
    dbuf_init(&parts);
    for (uint32_t i = 0; i < 2 * count; i++) {
        JSValue part = JS_GetPropertyUint32(ctx, i % 2 ? raw : cooked, i / 2);
        PhConstant constant = ph_write_constant(w, part);
        dbuf_put(&parts, &constant, sizeof constant);
        JS_FreeValue(ctx, part);
    }
    uint32_t offset = ph_align(w);
    dbuf_put_u32(&w->code, count);
    dbuf_put(&w->code, parts.buf, parts.size);
    w->failed |= dbuf_error(&parts);
    dbuf_free(&parts);
    JS_FreeValue(ctx, raw);
    return offset;
}

static PhConstant ph_write_constant(PhWriter *w, JSValueConst value) {
    PhConstant constant = {JS_VALUE_GET_NORM_TAG(value), ph_align(w)};
    switch (constant.tag) {
    case JS_TAG_FUNCTION_BYTECODE:
        constant.value = ph_write_function(w, JS_VALUE_GET_PTR(value));
        break;
    case JS_TAG_OBJECT:
        constant.value = ph_write_template(w, value);
        break;
    case JS_TAG_FLOAT64: {
        double number = JS_VALUE_GET_FLOAT64(value);
        dbuf_put(&w->code, &number, sizeof number);
        break;
    }
    case JS_TAG_STRING: {
        JSString *string = JS_VALUE_GET_STRING(value);
        dbuf_put_u32(&w->code, (uint32_t)string->len * 2 + string->is_wide_char);
        dbuf_put(&w->code, strv(string), (size_t)string->len << string->is_wide_char);
        break;
    }
    case JS_TAG_BIG_INT: {
        JSBigInt *number = JS_VALUE_GET_PTR(value);
        dbuf_put_u32(&w->code, number->len);
        dbuf_put(&w->code, number->tab, number->len * sizeof *number->tab);
        break;
    }
    case JS_TAG_SHORT_BIG_INT:
        constant.value = JS_VALUE_GET_SHORT_BIG_INT(value);
        break;
    case JS_TAG_INT:
    case JS_TAG_BOOL:
    case JS_TAG_NULL:
    case JS_TAG_UNDEFINED:
        constant.value = JS_VALUE_GET_INT(value);
        break;
    default:
        w->failed = true;
    }
    return constant;
}

// The two variable tables are copied field by field, because their padding is uninitialised.

static void ph_write_closure_var(PhWriter *w, const JSClosureVar *from) {
    JSClosureVar to;
    memset(&to, 0, sizeof to);
    to.closure_type = from->closure_type;
    to.is_lexical = from->is_lexical;
    to.is_const = from->is_const;
    to.var_kind = from->var_kind;
    to.ph_is_unread = from->ph_is_unread;
    to.var_idx = from->var_idx;
    to.var_name = from->var_name;
    ph_note_atom(w, to.var_name, w->code.size + offsetof(JSClosureVar, var_name));
    dbuf_put(&w->code, &to, sizeof to);
}

static void ph_write_var(PhWriter *w, const JSVarDef *from) {
    JSVarDef to;
    memset(&to, 0, sizeof to);
    to.var_name = from->var_name;
    to.scope_level = from->scope_level;
    to.scope_next = from->scope_next;
    to.is_const = from->is_const;
    to.is_lexical = from->is_lexical;
    to.is_captured = from->is_captured;
    to.var_kind = from->var_kind;
    to.var_ref_idx = from->is_captured ? from->var_ref_idx : 0;
    ph_note_atom(w, to.var_name, w->code.size + offsetof(JSVarDef, var_name));
    dbuf_put(&w->code, &to, sizeof to);
}

static void ph_write_bytecode(PhWriter *w, const uint8_t *bytecode, uint32_t length) {
    for (uint32_t pc = 0; pc < length; pc += ph_size_of(bytecode[pc])) {
        if (ph_takes_atom(bytecode[pc]))
            ph_note_atom(w, get_u32(bytecode + pc + 1), w->code.size + pc + 1);
    }
    dbuf_put(&w->code, bytecode, length);
}

// Recurses as deep as functions nest, which the parser has just done with larger frames.
static uint32_t ph_write_function(PhWriter *w, const JSFunctionBytecode *b) {
    DynBuf constants = ph_write_constants(w, b->cpool, b->cpool_count);
    PhFunction function = {
        .arg_count = b->arg_count,
        .var_count = b->var_count,
        .defined_arg_count = b->defined_arg_count,
        .stack_size = b->stack_size,
        .var_ref_count = b->var_ref_count,
        .closure_var_count = b->closure_var_count,
        .func_kind = b->func_kind,
        .name = b->func_name,
        .constant_count = b->cpool_count,
        .bytecode_length = b->byte_code_len,
        .line = b->line_num,
        .column = b->col_num,
        .text_offset = b->source ? ph_source_offset(b) - w->text_start : 0,
        .text_length = b->source ? b->source_len : 0,
        .lines_offset = w->lines.size,
        .lines_length = b->pc2line_len,
    };
#define PH_PACK(flag, bit) function.flags |= b->flag << bit;
    PH_FOR_EACH_FLAG(PH_PACK)

    uint32_t offset = ph_align(w);
    ph_note_atom(w, function.name, offset + offsetof(PhFunction, name));
    dbuf_put(&w->code, &function, sizeof function);
    for (int i = 0; i < b->closure_var_count; i++)
        ph_write_closure_var(w, &b->closure_var[i]);
    dbuf_put(&w->code, constants.buf, constants.size);
    dbuf_free(&constants);
    for (int i = 0; i < b->arg_count + b->var_count; i++)
        ph_write_var(w, &b->vardefs[i]);
    ph_write_bytecode(w, b->byte_code_buf, b->byte_code_len);
    dbuf_put(&w->lines, b->pc2line_buf, b->pc2line_len);

    w->weight += sizeof *b + (w->code.size - offset) + b->pc2line_len + b->source_len;
    return offset;
}

typedef struct PhWritten {
    void *code;
    void *lines;
    void *atom_sites;
    uint64_t weight; // the functions' size on the heap
    uint32_t root;
} PhWritten;

// `root` is a module that has not been linked, or a wrapper's bytecode. The file's text began at
// `text_start` in what was compiled. Returns -1, with no exception, if it cannot be written.
int ph_write(JSContext *ctx, JSValueConst root, uint32_t text_start, PhAppend *append,
             PhWritten *out) {
    if (JS_VALUE_GET_TAG(root) == JS_TAG_MODULE)
        root = ((JSModuleDef *)JS_VALUE_GET_PTR(root))->func_obj;
    PhWriter w = {.ctx = ctx, .text_start = text_start};
    dbuf_init(&w.code);
    dbuf_init(&w.lines);
    dbuf_init(&w.atom_sites);
    out->root = ph_write_function(&w, JS_VALUE_GET_PTR(root));
    out->weight = w.weight;
    ph_align(&w);

    w.failed |= dbuf_error(&w.code) || dbuf_error(&w.lines) || dbuf_error(&w.atom_sites);
    w.failed |= w.code.size > UINT32_MAX;
    if (!w.failed) {
        append(out->code, w.code.buf, w.code.size);
        append(out->lines, w.lines.buf, w.lines.size);
        append(out->atom_sites, w.atom_sites.buf, w.atom_sites.size);
    }
    dbuf_free(&w.code);
    dbuf_free(&w.lines);
    dbuf_free(&w.atom_sites);
    return w.failed ? -1 : 0;
}
