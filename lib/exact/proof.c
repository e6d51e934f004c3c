#include "lib/exact/proof.h"

#include <zlib.h>

/* The steps are numbers of seven bits to the byte, as a long proof would fill memory as text.
 * A drop is 1 + its task, then its machine. Prices are a 0, then pairs of a gap between tasks and
 * a price, then another 0. */
struct Proof {
    GByteArray *steps;
    int task, machine;
    Proof *with, *without; /* NULL if the steps end in a refutation */
};

Proof *proof_new(void) {
    Proof *proof = g_new0(Proof, 1);
    proof->steps = g_byte_array_new();
    return proof;
}

void proof_free(Proof *proof) {
    while (proof) {
        Proof *without = proof->without;
        proof_free(proof->with);
        g_byte_array_unref(proof->steps);
        g_free(proof);
        proof = without;
    }
}

static void put(Proof *proof, uint64_t number) {
    uint8_t bytes[10];
    int count = 0;
    for (; number >= 0x80; number >>= 7)
        bytes[count++] = number | 0x80;
    bytes[count++] = number;
    g_byte_array_append(proof->steps, bytes, count);
}

static uint64_t take(const uint8_t **cursor) {
    uint64_t number = 0;
    for (int shift = 0;; shift += 7) {
        const uint8_t byte = *(*cursor)++;
        number |= (uint64_t)(byte & 0x7f) << shift;
        if (byte < 0x80)
            return number;
    }
}

void proof_set_prices(Proof *proof, const double *prices, int tasks) {
    if (!proof)
        return;
    put(proof, 0);
    for (int task = 0, last = -1; task < tasks; task++)
        if (prices[task] > 0) {
            put(proof, task - last);
            put(proof, (uint64_t)prices[task]);
            last = task;
        }
    put(proof, 0);
}

void proof_drop(Proof *proof, int task, int machine) {
    if (!proof)
        return;
    put(proof, task + 1);
    put(proof, machine);
}

void proof_branch(Proof *proof, int task, int machine, Proof **with, Proof **without) {
    *with = *without = NULL;
    if (!proof)
        return;
    proof->task = task;
    proof->machine = machine;
    *with = proof->with = proof_new();
    *without = proof->without = proof_new();
}

typedef struct {
    GString *text; /* not yet compressed */
    z_stream stream;
    GByteArray *bytes;
} Writer;

static void compress_text(Writer *writer, int flush) {
    uint8_t buffer[1 << 14];
    writer->stream.next_in = (uint8_t *)writer->text->str;
    writer->stream.avail_in = writer->text->len;
    do {
        writer->stream.next_out = buffer;
        writer->stream.avail_out = sizeof buffer;
        deflate(&writer->stream, flush);
        g_byte_array_append(writer->bytes, buffer, sizeof buffer - writer->stream.avail_out);
    } while (writer->stream.avail_out == 0);
    g_string_truncate(writer->text, 0);
}

/* A long proof has tens of millions of numbers, for which printf is too slow. */
static void write_number(GString *text, uint64_t number) {
    char digits[24], *first = digits + sizeof digits;
    do
        *--first = (char)('0' + number % 10);
    while (number /= 10);
    *--first = ' ';
    g_string_append_len(text, first, digits + sizeof digits - first);
}

static void write_steps(const GByteArray *steps, GString *text) {
    uint64_t last = 0;
    for (const uint8_t *cursor = steps->data; steps->len && cursor < steps->data + steps->len;) {
        const uint64_t step = take(&cursor);
        if (step == 0) {
            g_string_append(text, "\nprices");
            for (uint64_t gap, task = UINT64_MAX; (gap = take(&cursor)) > 0;) {
                write_number(text, task += gap);
                write_number(text, take(&cursor));
            }
        } else {
            if (step != last)
                write_number(g_string_append(text, "\ndrop"), step - 1);
            write_number(text, take(&cursor));
        }
        last = step;
    }
}

static void write_tree(const Proof *proof, Writer *writer) {
    for (; proof; proof = proof->without) {
        write_steps(proof->steps, writer->text);
        if (proof->with)
            g_string_append_printf(writer->text, "\nassume %d %d", proof->task, proof->machine);
        else
            g_string_append(writer->text, "\nrefute");
        compress_text(writer, Z_NO_FLUSH);
        write_tree(proof->with, writer);
    }
}

GBytes *proof_compress(const Proof *proof, const char *heading) {
    const int gzip_window = 16 + MAX_WBITS;
    Writer writer = {.text = g_string_new(heading), .bytes = g_byte_array_new()};
    if (deflateInit2(&writer.stream, Z_BEST_SPEED, Z_DEFLATED, gzip_window, MAX_MEM_LEVEL,
                     Z_DEFAULT_STRATEGY) != Z_OK)
        g_error("out of memory");
    write_tree(proof, &writer);
    g_string_append_c(writer.text, '\n');
    compress_text(&writer, Z_FINISH);
    deflateEnd(&writer.stream);
    g_string_free(writer.text, TRUE);
    return g_byte_array_free_to_bytes(writer.bytes);
}
