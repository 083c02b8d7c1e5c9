// What saving and loading ask of the operating system, on POSIX and on Windows.
#define _POSIX_C_SOURCE 200809L

#include "support/files.h"
#include "support/folder.h"

#include <stdio.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>
#if defined(_WIN32)
#include <wchar.h>
#else
#include <signal.h>
#include <sys/resource.h>
#endif

static bw_status save_text(const char *path, const char *text, bw_error *error) {
    bw_output *output = bw_output_create(path, NULL, error);
    if (!output) return error->status;
    bw_output_write(output, text, strlen(text));
    bw_status status = bw_output_commit(output, error);
    bw_output_destroy(output);
    return status;
}

static void check_round_trip(const char *path) {
    for (int i = 0; i < 2; i++) {
        const char *text = i ? "second\n" : "first\n";
        bw_error error = {0};
        const bw_buffer *loaded = save_text(path, text, &error) ? NULL : bw_text_load(path, NULL, &error);
        test_context("%s", error.message);
        CHECK(loaded && !strcmp(loaded->bytes, text));
        bw_buffer_destroy(loaded);
    }
}

static void an_output_replaces_its_file_only_on_commit(void) {
    const char *target = write_file(file_of_text("target", "old")), *bytes = "new\n\x1A\r";
    for (int commits = 0; commits <= 1; commits++) {
        bw_output *output = bw_output_create(target, NULL, NULL);
        bw_output_write(output, bytes, strlen(bytes));
        CHECK(has_draft_here() && strcmp(read_file(target).bytes, "old") == 0);
        if (commits) CHECK(bw_output_commit(output, NULL) == BW_OK);
        if (commits) CHECK(bw_output_commit(output, NULL) == BW_ERROR_ARGUMENT);
        bw_output_destroy(output);
        CHECK(!has_draft_here() && strcmp(read_file(target).bytes, commits ? bytes : "old") == 0);
    }
}

static void two_outputs_have_two_drafts(void) {
    bw_output *slow = bw_output_create("both", NULL, NULL);
    bw_output_write(slow, "slow", 4);
    check_round_trip("both");
    CHECK(bw_output_commit(slow, NULL) == BW_OK && strcmp(read_file("both").bytes, "slow") == 0);
    bw_output_destroy(slow);
}

static void the_working_folder_may_change_before_the_commit(void) {
    bw_output *output = bw_output_create("stays", NULL, NULL);
    bw_output_write(output, "here", 4);
    char home[1024];
    CHECK(getcwd(home, sizeof home) && chdir("..") == 0);
    bw_status status = bw_output_commit(output, NULL);
    bw_output_destroy(output);
    CHECK(chdir(home) == 0 && status == BW_OK && strcmp(read_file("stays").bytes, "here") == 0);
}

static void paths_are_in_utf8(void) {
    const char *name = "caf\xC3\xA9 \xE9\x81\x93 \xF0\x9F\x97\xBA";
    check_round_trip(name);
#if defined(_WIN32)
    CHECK(_wremove(L"caf\u00E9 \u9053 \U0001F5FA") == 0);
    bw_error error;
    CHECK(save_text("caf\xE9", "Latin-1", &error) == BW_ERROR_SYSTEM);
#else
    CHECK(remove(name) == 0);
#endif
}

// With the folder, this passes the 260 characters of Windows' old limit.
static void paths_may_be_long(void) {
    char name[256] = "./";
    memset(name + 2, 'n', sizeof name - 3);
    check_round_trip(name);
#if defined(_WIN32)
    wchar_t folder[256], whole[600];
    CHECK(_wgetcwd(folder, 256) && swprintf(whole, 600, L"\\\\?\\%ls\\%hs", folder, name + 2) > 260);
    CHECK(_wremove(whole) == 0);
#endif
    char *endless = memset(test_alloc(10000, 1), 'n', 9999);
    bw_error error;
    CHECK(save_text(endless, "", &error) == BW_ERROR_SYSTEM && !bw_text_load(endless, NULL, NULL));
}

static void a_device_is_written_directly_and_a_folder_never(void) {
#if defined(_WIN32)
    const char *device = "NUL";
#else
    const char *device = "/dev/null";
#endif
    bw_output *output = bw_output_create(device, NULL, NULL);
    bw_output_write(output, "gone", 4);
    CHECK(!has_draft_here() && bw_output_commit(output, NULL) == BW_OK);
    bw_output_destroy(output);
    bw_error error;
    CHECK(save_text(".", "", &error) == BW_ERROR_SYSTEM);
    CHECK_MENTIONS(error.message, "cannot be written: Is a directory");
    CHECK(!bw_text_load(".", NULL, &error));
    CHECK_MENTIONS(error.message, "cannot be read: Is a directory");
}

static void a_failed_save_leaves_the_old_file(void) {
    bw_mesh *mesh = load_file(sample_file(0), NULL);
    const char *name = write_file(file_of_text("old.byway", "old"));
    bw_error error;
#if defined(_WIN32)
    // Windows does not replace a file that is held open.
    FILE *held = fopen(name, "rb");
    bw_status status = bw_mesh_save(mesh, name, NULL, &error);
    CHECK(held && fclose(held) == 0);
    CHECK(chmod(name, S_IREAD) == 0 && !bw_output_create(name, NULL, NULL) && chmod(name, S_IREAD | S_IWRITE) == 0);
#else
    // A limit on the size of files stands in for a full disk.
    struct rlimit usual;
    CHECK(signal(SIGXFSZ, SIG_IGN) != SIG_ERR && getrlimit(RLIMIT_FSIZE, &usual) == 0);
    CHECK(setrlimit(RLIMIT_FSIZE, &(struct rlimit){100, usual.rlim_max}) == 0);
    bw_status status = bw_mesh_save(mesh, name, NULL, &error);
    CHECK(setrlimit(RLIMIT_FSIZE, &usual) == 0);
#endif
    CHECK(status == BW_ERROR_SYSTEM);
    CHECK_MENTIONS(error.message, "old.byway: cannot be written");
    CHECK(strcmp(read_file(name).bytes, "old") == 0 && !has_draft_here());
    bw_mesh_destroy(mesh);
}

#if defined(_WIN32)
static void paths_may_have_backslashes(void) {
    CHECK(mkdir("inner") == 0);
    bw_output *output = bw_output_create("inner\\file", NULL, NULL);
    CHECK(output && !has_draft_here());
    bw_output_destroy(output);
    check_round_trip("inner\\file");
    CHECK(remove("inner/file") == 0 && rmdir("inner") == 0);
}

#define OF_THIS_SYSTEM TEST(paths_may_have_backslashes)
#else
static void links_and_permissions_survive(void) {
    const char *target = write_file(file_of_text("linked", "old"));
    CHECK(chmod(target, 0600) == 0 && symlink(target, "link") == 0);
    check_round_trip("link");
    struct stat facts;
    CHECK(lstat("link", &facts) == 0 && S_ISLNK(facts.st_mode));
    CHECK(stat(target, &facts) == 0 && (facts.st_mode & 0777) == 0600);
    CHECK(strcmp(read_file(target).bytes, "second\n") == 0);
}

static void a_log_behind_stderr_is_added_to(void) {
    FILE *log = fopen(write_file(file_of_text("log", "old ")), "a");
    int usual = dup(STDERR_FILENO);
    CHECK(log && dup2(fileno(log), STDERR_FILENO) >= 0);
    bw_error error;
    bw_status status = save_text("/dev/stderr", "new", &error);
    CHECK(dup2(usual, STDERR_FILENO) >= 0 && close(usual) == 0 && fclose(log) == 0);
    CHECK(status == BW_OK && strcmp(read_file("log").bytes, "old new") == 0);
}

#define OF_THIS_SYSTEM TEST(links_and_permissions_survive), TEST(a_log_behind_stderr_is_added_to)
#endif

TEST_MAIN(TEST(an_output_replaces_its_file_only_on_commit), TEST(two_outputs_have_two_drafts),
          TEST(the_working_folder_may_change_before_the_commit), TEST(paths_are_in_utf8), TEST(paths_may_be_long),
          TEST(a_device_is_written_directly_and_a_folder_never), TEST(a_failed_save_leaves_the_old_file),
          OF_THIS_SYSTEM)
