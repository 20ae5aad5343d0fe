// An image's strings as the runtime's atoms: ordinal N is atom JS_ATOM_END + N.
//
//   table     PhAtomTable, an offset into `records` for each ordinal, the hash buckets
//   records   the engine's own string records, with their hashes and hash chains
//
// A start copies the buckets and fills the atom array. It hashes and allocates nothing per string.
// The records hold reference counts, so they are mapped copy-on-write.

typedef struct PhAtomTable {
    // The stored hashes fix the runtime's key. It is drawn when an image is linked, and images
    // never leave the machine.
    uint64_t hash_key[WYHASH_KEY_WORDS];
    uint32_t count;
    uint32_t bucket_count;
    uint32_t offsets[]; // 0: this string is not an atom, or is one of the engine's own
} PhAtomTable;

typedef struct PhBytes {
    const char *start; // NULL: not an identifier
    size_t length;
} PhBytes;

// High enough that the engine never takes a pinned string for one that it may change or free.
#define PH_PINNED_REF_COUNT (1 << 29)

// Room for the built-in objects' names and for those that the program makes as it runs. Growing
// the hash table would write to every record.
static uint32_t ph_atom_capacity(uint32_t count) {
    return JS_ATOM_END + count + count / 4 + 4096;
}

static JSAtom ph_find_ascii_atom(JSRuntime *rt, const char *text, size_t length, int type) {
    uint8_t bits = 0;
    for (size_t i = 0; i < length; i++)
        bits |= text[i];
    return bits < 0x80 ? __JS_FindAtom(rt, text, length, type) : JS_ATOM_NULL;
}

// Whether an atom's number differs between runtimes.
static bool ph_is_relocated(JSAtom atom) {
    return !__JS_AtomIsConst(atom) && !__JS_AtomIsTaggedInt(atom);
}

// Appends a record like `original`, and returns the offset of its string.
static uint32_t ph_put_record(DynBuf *records, JSString *original, uint32_t next_in_bucket) {
    static const uint8_t zeros[JS_ARENA_ALIGN];
    JSMallocBlockHeader block = {.ref_count = PH_PINNED_REF_COUNT};
    JSString string = {
        .len = original->len,
        .is_wide_char = original->is_wide_char,
        .hash = original->hash,
        .kind = JS_STRING_KIND_NORMAL,
        .atom_type = JS_ATOM_TYPE_STRING,
        .hash_next = next_in_bucket,
    };
    dbuf_put(records, &block, sizeof block);
    uint32_t offset = records->size;
    dbuf_put(records, &string, sizeof string);
    dbuf_put(records, strv(original), (size_t)original->len << original->is_wide_char);
    // At least one zero, which the engine expects after 8-bit characters.
    dbuf_put(records, zeros, JS_ARENA_ALIGN - records->size % JS_ARENA_ALIGN);
    return offset;
}

// Builds both sections, and gives each string's atom. Returns -1 if memory runs out.
int ph_build_atoms(const PhBytes *strings, uint32_t count, JSAtom *atoms, PhAppend *append,
                   void *table_out, void *records_out) {
    // A scratch runtime draws the key, computes the hashes, and knows the engine's own atoms.
    JSRuntime *rt = JS_NewRuntime();
    if (!rt)
        return -1;
    uint32_t bucket_count = 1024;
    while (bucket_count < ph_atom_capacity(count))
        bucket_count *= 2;
    size_t table_size = sizeof(PhAtomTable) + ((size_t)count + bucket_count) * sizeof(uint32_t);
    PhAtomTable *table = js_mallocz_rt(rt, table_size);
    JSContext *ctx = JS_NewContextRaw(rt);
    DynBuf records;
    dbuf_init(&records);

    bool ok = table && ctx;
    for (uint32_t i = 0; ok && i < count; i++) {
        atoms[i] = JS_ATOM_NULL;
        if (!strings[i].start)
            continue;
        JSAtom atom = atoms[i] = JS_NewAtomLen(ctx, strings[i].start, strings[i].length);
        ok = atom != JS_ATOM_NULL;
        if (ph_is_relocated(atom)) {
            JSString *string = rt->atom_array[atom];
            uint32_t *bucket = &table->offsets[count + (string->hash & (bucket_count - 1))];
            table->offsets[i] = ph_put_record(&records, string, *bucket);
            *bucket = atoms[i] = JS_ATOM_END + i;
            JS_FreeAtom(ctx, atom);
        }
    }
    ok = ok && !dbuf_error(&records);
    if (ok) {
        memcpy(table->hash_key, rt->hash_key, sizeof table->hash_key);
        table->count = count;
        table->bucket_count = bucket_count;
        append(table_out, table, table_size);
        append(records_out, records.buf, records.size);
    }

    dbuf_free(&records);
    js_free_rt(rt, table);
    if (ctx)
        JS_FreeContext(ctx);
    JS_FreeRuntime(rt);
    return ok ? 0 : -1;
}

// Atoms must be pinned before any other is made, and `rquickjs` makes some in its constructor. So
// the table waits here for the next runtime that this thread creates.
static _Thread_local struct {
    const PhAtomTable *table;
    uint8_t *records;
} ph_waiting;

void ph_pin_in_next_runtime(const PhAtomTable *table, uint8_t *records) {
    ph_waiting.table = table;
    ph_waiting.records = records;
}

static int ph_init_atoms(JSRuntime *rt) {
    const PhAtomTable *table = ph_waiting.table;
    ph_waiting.table = NULL;
    if (table)
        memcpy(rt->hash_key, table->hash_key, sizeof rt->hash_key);
    if (JS_InitAtoms(rt))
        return -1;
    if (!table)
        return 0;

    uint32_t capacity = ph_atom_capacity(table->count);
    uint32_t *buckets = js_malloc_rt(rt, table->bucket_count * sizeof *buckets);
    JSAtomStruct **array =
        buckets ? js_realloc_rt(rt, rt->atom_array, capacity * sizeof *array) : NULL;
    if (!array) {
        js_free_rt(rt, buckets);
        return -1;
    }

    memcpy(buckets, &table->offsets[table->count], table->bucket_count * sizeof *buckets);
    for (JSAtom atom = 1; atom < JS_ATOM_END; atom++) {
        if (array[atom]->atom_type != JS_ATOM_TYPE_SYMBOL) {
            uint32_t *bucket = &buckets[array[atom]->hash & (table->bucket_count - 1)];
            array[atom]->hash_next = *bucket;
            *bucket = atom;
        }
    }
    uint8_t *records = ph_waiting.records;
    for (uint32_t i = 0; i < table->count; i++) {
        // An unused ordinal's place counts as free, but is not on the free list.
        uint32_t offset = table->offsets[i];
        array[JS_ATOM_END + i] = offset ? (JSAtomStruct *)(records + offset) : atom_set_free(0);
    }
    uint32_t first_free = JS_ATOM_END + table->count;
    for (uint32_t i = first_free; i < capacity; i++)
        array[i] = atom_set_free(i + 1 < capacity ? i + 1 : 0);

    js_free_rt(rt, rt->atom_hash);
    rt->atom_hash = buckets;
    rt->atom_hash_size = table->bucket_count;
    rt->atom_count_resize = JS_ATOM_COUNT_RESIZE(table->bucket_count);
    rt->atom_array = array;
    rt->atom_size = capacity;
    rt->atom_count = first_free;
    rt->atom_free_index = first_free;
    rt->ph.pinned_count = table->count;
    ph_delay_first_collection(rt);
    ph_add_weight(rt, (size_t)table->count * (sizeof(JSMallocBlockHeader) + sizeof(JSString)));
    return 0;
}

static void ph_unpin_atoms(JSRuntime *rt) {
    for (uint32_t i = 0; i < rt->ph.pinned_count; i++)
        rt->atom_array[JS_ATOM_END + i] = atom_set_free(0);
}
