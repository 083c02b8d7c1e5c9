#include "io/sections.h"

#include "base/error.h"
#include "base/scalar.h"

// As in PNG, the first and last bytes catch a transfer that took the file for text.
static const char magic[8] = {'\x89', 'B', 'Y', 'W', 'A', 'Y', '\r', '\n'};

#define FORMAT_VERSION 1
#define REQUIRED_FLAG 1U

// Offsets in the header, and in an entry of the table. The table's own checksum follows its last entry.
enum {
    VERSION_AT = 8,
    COUNT_AT = 12,
    HEADER_SIZE = BWI_HEADER_SIZE
};
enum {
    TAG_AT = 0,
    FLAGS_AT = 4,
    X_AT = 8,
    Z_AT = 12,
    SIZE_AT = 16,
    CHECKSUM_AT = 24,
    ENTRY_SIZE = 28
};
#define CHECKSUM_SIZE 4

// For zlib's CRC-32, eight bytes at a time: after[n][b] is what byte b adds once n more bytes have followed it.
typedef struct crc_tables {
    uint32_t after[8][256];
} crc_tables;

static void make_crc_tables(crc_tables *tables) {
    uint32_t(*after)[256] = tables->after;
    for (uint32_t byte = 0; byte < 256; byte++) {
        uint32_t crc = byte;
        for (int bit = 0; bit < 8; bit++) crc = crc >> 1 ^ (crc & 1) * 0xEDB88320U;
        after[0][byte] = crc;
    }
    for (int n = 1; n < 8; n++) {
        for (uint32_t byte = 0; byte < 256; byte++)
            after[n][byte] = after[n - 1][byte] >> 8 ^ after[0][after[n - 1][byte] & 255];
    }
}

static uint32_t checksum(const crc_tables *tables, const char *bytes, size_t size) {
    const uint32_t(*after)[256] = tables->after;
    uint32_t crc = UINT32_MAX;
    for (; size >= 8; bytes += 8, size -= 8) {
        uint32_t low = bwi_load_u32(bytes) ^ crc, high = bwi_load_u32(bytes + 4);
        crc = after[7][low & 255] ^ after[6][low >> 8 & 255] ^ after[5][low >> 16 & 255] ^ after[4][low >> 24] ^
              after[3][high & 255] ^ after[2][high >> 8 & 255] ^ after[1][high >> 16 & 255] ^ after[0][high >> 24];
    }
    for (size_t i = 0; i < size; i++) crc = crc >> 8 ^ after[0][(crc ^ (uint8_t)bytes[i]) & 255];
    return ~crc;
}

static size_t entry_offset(uint32_t number) {
    return HEADER_SIZE + (size_t)number * ENTRY_SIZE;
}

static bw_status check_table(const bwi_input *input, const crc_tables *tables) {
    const char *bytes = input->bytes;
    if (!input->size) return BWI_REFUSE(input, 0, "it is empty");
    if (memcmp(bytes, magic, BWI_MIN(input->size, sizeof magic)) != 0) {
        return BWI_REFUSE(input, 0, "it is not a .byway file, or was changed by being handled as text");
    }
    if (input->size < HEADER_SIZE + CHECKSUM_SIZE) return BWI_REFUSE(input, 0, "it is cut short in its header");
    uint32_t version = bwi_load_u32(bytes + VERSION_AT), count = bwi_load_u32(bytes + COUNT_AT);
    if (version != FORMAT_VERSION) {
        return BWI_REFUSE(input, 0, "it has format version %u, but Byway %s reads version %d", version, bw_version(),
                          FORMAT_VERSION);
    }
    if (count > (input->size - HEADER_SIZE - CHECKSUM_SIZE) / ENTRY_SIZE) {
        return BWI_REFUSE(input, 0, "it is cut short in its table of sections");
    }
    if (checksum(tables, bytes, entry_offset(count)) != bwi_load_u32(bytes + entry_offset(count))) {
        return BWI_REFUSE(input, 0, "it is damaged: the checksum of its table of sections is wrong");
    }
    return BW_OK;
}

uint64_t bwi_table_size(const char *header) {
    return HEADER_SIZE + (uint64_t)bwi_load_u32(header + COUNT_AT) * ENTRY_SIZE + CHECKSUM_SIZE;
}

static bw_status list_sections(const bwi_input *input, const crc_tables *tables, bwi_sections *sections) {
    bw_status status = check_table(input, tables);
    if (status) return status;

    uint32_t count = bwi_load_u32(input->bytes + COUNT_AT);
    size_t offset = entry_offset(count) + CHECKSUM_SIZE;
    for (uint32_t number = 0; number < count; number++) {
        const char *entry = input->bytes + entry_offset(number);
        uint64_t size = bwi_load_u64(entry + SIZE_AT);
        if (size > input->size - offset) return BWI_REFUSE(input, 0, "it is cut short in section %u", number);
        bwi_section section = {.tag = bwi_load_u32(entry + TAG_AT),
                               .is_required = bwi_load_u32(entry + FLAGS_AT) & REQUIRED_FLAG,
                               .x = (int32_t)bwi_load_u32(entry + X_AT),
                               .z = (int32_t)bwi_load_u32(entry + Z_AT),
                               .offset = offset,
                               .size = (size_t)size,
                               .checksum = bwi_load_u32(entry + CHECKSUM_AT)};
        if (!BWI_PUSH(&input->allocator, sections, section)) return bwi_out_of_memory(input->error);
        offset += section.size;
    }
    return offset == input->size ? BW_OK : BWI_REFUSE(input, 0, "%zu bytes follow its end", input->size - offset);
}

bw_status bwi_read_table(const bwi_input *input, bwi_sections *sections) {
    crc_tables tables;
    make_crc_tables(&tables);
    return list_sections(input, &tables, sections);
}

bw_status bwi_read_sections(const bwi_input *input, bwi_sections *sections) {
    crc_tables tables;
    make_crc_tables(&tables);
    bw_status status = list_sections(input, &tables, sections);
    for (uint32_t number = 0; !status && number < sections->count; number++) {
        bwi_section section = sections->items[number];
        if (checksum(&tables, input->bytes + section.offset, section.size) == section.checksum) continue;
        status = BWI_REFUSE(input, 0, "it is damaged: the checksum of section %u is wrong", number);
    }
    return status;
}

void bwi_begin_sections(bwi_writer *writer, uint32_t count) {
    size_t size = entry_offset(count) + CHECKSUM_SIZE;
    char *header = bwi_reserve_bytes(writer, size);
    if (!header) return;
    memcpy(header, magic, sizeof magic);
    bwi_store(header + VERSION_AT, FORMAT_VERSION, 4);
    bwi_store(header + COUNT_AT, count, 4);
    writer->size = size;
}

void bwi_end_section(bwi_writer *writer, uint32_t number, bwi_section section) {
    if (writer->failed) return;
    char *entry = writer->bytes + entry_offset(number);
    bwi_store(entry + TAG_AT, section.tag, 4);
    bwi_store(entry + FLAGS_AT, section.is_required ? REQUIRED_FLAG : 0, 4);
    bwi_store(entry + X_AT, (uint32_t)section.x, 4);
    bwi_store(entry + Z_AT, (uint32_t)section.z, 4);
    bwi_store(entry + SIZE_AT, writer->size - section.offset, 8);
}

void bwi_seal_sections(bwi_writer *writer) {
    if (writer->failed) return;
    crc_tables tables;
    make_crc_tables(&tables);
    uint32_t count = bwi_load_u32(writer->bytes + COUNT_AT);
    const char *content = writer->bytes + entry_offset(count) + CHECKSUM_SIZE;
    for (uint32_t number = 0; number < count; number++) {
        char *entry = writer->bytes + entry_offset(number);
        size_t size = (size_t)bwi_load_u64(entry + SIZE_AT);
        bwi_store(entry + CHECKSUM_AT, checksum(&tables, content, size), CHECKSUM_SIZE);
        content += size;
    }
    bwi_store(writer->bytes + entry_offset(count), checksum(&tables, writer->bytes, entry_offset(count)),
              CHECKSUM_SIZE);
}

uint32_t bwi_sealed_checksum(const bwi_writer *writer, uint32_t number) {
    return bwi_load_u32(writer->bytes + entry_offset(number) + CHECKSUM_AT);
}
