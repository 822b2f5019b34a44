import pytest

from tonelib.corpus import read_corpus
from tonelib.errors import InputError


@pytest.fixture
def folder(tmp_path):
    """Makes empty files from names, and others from a dictionary of contents."""

    def make(names, contents=None):
        root = tmp_path / "我的 corpus"
        for name, text in (dict.fromkeys(names.split(), "") | (contents or {})).items():
            (root / name).parent.mkdir(parents=True, exist_ok=True)
            (root / name).write_bytes(text if isinstance(text, bytes) else text.encode())
        return root

    return make


def fields(root, *names):
    return [tuple(getattr(r, name) for name in names) for r in read_corpus(root).recordings]


def test_subfolders_are_speakers_in_natural_order(folder):
    root = folder("s10/1.wav s2/10.WAV s2/9.mp3 s2/day2/1.flac s2/._9.mp3 __MACOSX/s2/1.wav loose.ogg")
    (root / "s2/circle").symlink_to(root)
    assert fields(root, "speaker", "name") == [("", "loose"), ("s2", "9"), ("s2", "10"), ("s2", "1"), ("s10", "1")]


def test_folders_that_only_sort_files_are_not_speakers(folder):
    root = folder("wav/train/female/li/1.wav wavs/2.wav")
    assert fields(root, "speaker", "sex", "split") == [("li", "female", "train"), ("", "", "")]


def test_namesakes_keep_their_own_annotation(folder):
    root = folder("a/1.wav a/1.textgrid b/1.wav c/1.TextGrid", {"b/1.lab": "你好\r\n".encode("gbk")})
    corpus = read_corpus(root)
    assert fields(root, "textgrid", "text") == [(root / "a/1.textgrid", ""), (None, "你好")]
    assert [corpus.place(r).as_posix() for r in corpus.recordings] == ["a/1.wav", "b/1.wav"]
    assert [p.file for p in corpus.problems] == [str(root / "c/1.TextGrid")]


def test_annotation_in_a_folder_of_its_own(folder):
    root = folder("wav/a/1.wav wav/b/1.wav wav/b/2.wav aligned/b/1.TextGrid aligned/a/1.TextGrid grids/2.TextGrid")
    expected = ["aligned/a/1", "aligned/b/1", "grids/2"]
    assert fields(root, "textgrid") == [(root / f"{name}.TextGrid",) for name in expected]


def test_one_recording(folder):
    root = folder("a.wav a.TextGrid ab.wav", {"a.txt": "ma1"})
    assert fields(root / "a.wav", "name", "textgrid", "text") == [("a", root / "a.TextGrid", "ma1")]


def test_files_that_are_passed_over_are_named(folder):
    corpus = read_corpus(folder("a.mp3 a.wav b.m4a recordings.xlsx"))
    assert [r.audio.name for r in corpus.recordings] == ["a.wav"]
    assert sorted(p.file.rsplit(".")[-1] for p in corpus.problems) == ["m4a", "mp3", "xlsx"]


def test_no_recordings(folder):
    with pytest.raises(InputError, match=r"(?s)no recordings.*Unpack"):
        read_corpus(folder("wav/S0002.tar.gz"))
    with pytest.raises(InputError, match="no such"):
        read_corpus(folder("a.wav") / "missing")


@pytest.mark.parametrize(
    "table",
    [
        "audio\tspeaker\tsex\ttext\nb/2.wav\t007\tfemale\t好, 的\na/1.wav\t李\t\t\n",
        'Title,,,\r\n,,,\r\n Audio ,SPEAKER,Gender,Text\r\nb\\2.WAV,007,F,"好, 的"\r\n,,,\r\n./a/1.wav, 李 ,NA,\r\n',
        "sep=;\n文本;文件名;性别;说话人;notes\n好, 的;2;女;007\n;1.wav;;李;x".encode("gbk"),
        '"audio"\t"speaker"\t"sex"\t"text"\r\n"b/2.wav"\t"007"\t"Female"\t"好, 的"\r\na/1.wav\t李'.encode("utf-16"),
    ],
)
def test_tables_as_people_save_them(folder, table):
    root = folder("a/1.wav b/2.wav", {"recordings.tsv": table})
    assert fields(root, "audio", "speaker", "sex", "text") == [
        (root / "b/2.wav", "007", "female", "好, 的"),
        (root / "a/1.wav", "李", "", ""),
    ]
    assert not read_corpus(root).problems


def test_a_stray_quotation_mark_swallows_no_rows(folder):
    root = folder("1.wav 2.wav", {"recordings.tsv": 'audio\ttext\n1.wav\t"你\n2.wav\t好"\n'})
    assert fields(root, "text") == [('"你',), ('好"',)]


def test_bad_rows_are_listed_by_line(folder):
    table = "audio,sex\n1.wav,2\n1.wav\ngone.wav\n2.wav,f,extra\n3.wav\n"
    corpus = read_corpus(folder("1.wav 2.wav a/3.wav b/3.wav", {"recordings.csv": table}))
    assert [r.name for r in corpus.recordings] == ["1"]
    assert sorted(p.message[:6] for p in corpus.problems) == ["3 audi", *(f"Line {line}" for line in range(2, 7))]


@pytest.mark.parametrize(("table", "cause"), [("1.wav\tli\n", "no column"), ("audio\tsex\tSex\n", "two columns")])
def test_ambiguous_tables_are_refused(folder, table, cause):
    with pytest.raises(InputError, match=cause):
        read_corpus(folder("1.wav", {"recordings.tsv": table}))


def test_a_place_stays_inside_the_folder_it_is_joined_to(folder):
    root = folder("x/1.wav", {"t/recordings.tsv": "audio\n../x/1.wav\n"})
    corpus = read_corpus(root / "t")
    assert corpus.place(corpus.recordings[0]).as_posix() == "_/x/1.wav"


def test_each_subfolder_may_have_its_own_table(folder):
    root = folder("x/1.wav y/2.wav", {"x/recordings.tsv": "audio\tspeaker\n1.wav\tli\n"})
    assert fields(root, "speaker") == [("li",), ("y",)]


def test_common_voice(folder):
    header = "client_id\tpath\tsentence_id\tsentence\tup_votes\tdown_votes\tage\tgender\taccents\n"
    first, second = (
        'ab12\tc_1.mp3\t9\t"你好\t2\t0\t\tfemale_feminine\t\n',
        "cd34\tc_2.mp3\t8\t再见。\t2\t0\t\tother\t\n",
    )
    tables = {"zh-CN/validated.tsv": header + first + second, "zh-CN/test.tsv": header + second}
    root = folder("zh-CN/clips/c_1.mp3 zh-CN/clips/c_2.mp3 zh-CN/clips/c_3.mp3", tables)
    expected = [("ab12", "female", "", '"你好'), ("cd34", "", "test", "再见。")]
    assert fields(root, "speaker", "sex", "split", "text") == expected
    assert fields(root / "zh-CN", "speaker", "sex", "split", "text") == expected


def test_aishell_1(folder):
    texts = {
        "data_aishell/transcript/aishell_transcript_v0.8.txt": "BAC009S0002W0122 而 对  楼市 \nBAC009S0002W0999 缺\n",
        "resource_aishell/speaker.info": "0002 M\n",
    }
    root = folder(
        "data_aishell/wav/train/S0002/BAC009S0002W0122.wav data_aishell/wav/dev/S0724/BAC009S0724W0121.wav", texts
    )
    expected = [("S0724", "", "dev", ""), ("S0002", "male", "train", "而 对 楼市")]
    assert fields(root / "data_aishell", "speaker", "sex", "split", "text") == expected
    assert fields(root, "speaker", "sex", "split", "text") == expected


def test_aishell_3(folder):
    texts = {
        "train/content.txt": "SSB00050001.wav\t一 yi4 点儿 dianr3 水 shui3\n",
        "spk-info.txt": "# voice-file name; age group; gender; accent\n\nSSB0005\tB\tfemale\tnorth\n",
    }
    root = folder("train/wav/SSB0005/SSB00050001.wav", texts)
    assert fields(root, "speaker", "sex", "split", "text") == [("SSB0005", "female", "train", "yi4 dianr3, shui3")]


def test_thchs_30_is_not_counted_twice(folder):
    texts = {"data/A11_0.wav.trn": "绿 是\nlv4 shi4\nl v4 sh ix4\n", "train/A11_0.wav.trn": "../data/A11_0.wav.trn\n"}
    root = folder("data/A11_0.wav train/A11_0.wav", texts)
    for start in (root, root / "train"):
        assert fields(start, "speaker", "split", "text") == [("A11", "train", "绿 是")]
