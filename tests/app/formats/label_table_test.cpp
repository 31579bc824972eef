#include "app/formats/annotations.hpp"
#include "app/formats/label_table.hpp"
#include "tests/app/formats/support.hpp"
#include "tests/suite.hpp"

#include <QDir>

namespace voxray::label_table_test {

/// Such as "1=Liver#ff0000|2=Spleen".
QString listed(const LabelTable& table) {
    QStringList entries;
    for (const auto& [id, label] : table)
        entries += QString::fromStdString(id.text() + '=' + label.name) +
                   (label.colour ? '#' + hexOfColour(*label.colour) : QString());
    return entries.join('|');
}

void addTable(const char* name, const QString& text, const QString& expected) {
    QTest::newRow(name) << text << expected;
}

class LabelTableTest : public QObject {
    Q_OBJECT
private Q_SLOTS:
    void namesStayWholeWithAnySeparator() {
        const QStringList names = {"Rib 1",         "Thalamus, left", "5-HT neurons", "3rd-Ventricle",
                                   "Großhirn 海马", "Area 17",        "Rib #2",       "Broca's area"};
        for (const QString separator : {" ", "   ", "\t", ",", ", ", ";", "|", ": ", " = "})
            for (const QString quote : {"", "\""})
                for (const QString& header : {QString(), "My atlas\n\nid" + separator + "name\n"})
                    for (const QString end : {"\n", "\r\n", "\r"}) {
                        QString text = header;
                        QStringList expected;
                        for (int id = 1; id <= names.size(); ++id) {
                            text += QString::number(id) + separator + quote + names[id - 1] + quote + end;
                            expected += QString::number(id) + '=' + names[id - 1];
                        }
                        QVERIFY2(listed(parseLabelTable(text)) == expected.join('|'), qPrintable(text));
                    }
    }

    void theWholeTableDecidesTheColumns_data() {
        QTest::addColumn<QString>("text");
        QTest::addColumn<QString>("expected");
        addTable("MRIcron", "37 Hippocampus_L 4101\r\n41 Amygdala 4201\r\n\r\n", "37=Hippocampus_L|41=Amygdala");
        addTable("small codes", "1 G_Front-1 2\n2 G_Front-2 3\n3 Pons\n", "1=G_Front-1|2=G_Front-2|3=Pons");
        addTable("numbered names", "1 Rib 1\n2 Rib 2\n", "1=Rib 1|2=Rib 2");
        addTable("one numbered name", "7 Rib 1", "7=Rib 1");
        addTable("long numbers", "1 Cell 101\n2 Cell 102\n", "1=Cell 101|2=Cell 102");
        addTable("numbered with underscores", "1 Left_rib 1\n2 Left_rib 2\n", "1=Left_rib 1|2=Left_rib 2");
        addTable("FreeSurfer",
                 "#$Id: LUT\n\n#No. Label Name:\t\tR   G   B   A\n0   Unknown   0 0 0 0\n14  3rd-Ventricle  204 182 "
                 "142 0\n# more\n1001\tctx-lh-bankssts\t25  100 40  0\n",
                 "0=Unknown#000000|14=3rd-Ventricle#ccb68e|1001=ctx-lh-bankssts#196428");
        addTable("numbered with colours", "1 Rib 1 255 0 0 255\n2 Rib 2 0 0 255 255\n",
                 "1=Rib 1#ff0000|2=Rib 2#0000ff");
        addTable("no alpha", "1 Rib 1 255 0 0\n2 Rib 2 0 0 255\n", "1=Rib 1#ff0000|2=Rib 2#0000ff");
        addTable("ITK-SNAP",
                 "####\n# IDX   -R-  -G-  -B-  -A--  VIS MSH  LABEL\n####\n    0     0    0    0        0  0  0    "
                 "\"Clear Label\"\n    1   255  128    0     0.50  1  1    \"Rib 1, left\"\n 2 0 0 255 1 1 1 \"17\"\n",
                 "0=Clear Label#000000|1=Rib 1, left#ff8000|2=17#0000ff");
        addTable("FSL", "1 1.0 0.2 0.0 Frontal Pole\n2 0 0 1 Area 4\n", "1=Frontal Pole#ff3300|2=Area 4#0000ff");
        addTable("Slicer's CSV",
                 "LabelValue,Name,Color_R,Color_G,Color_B,Color_A,Type_CodeValue,Type_CodeMeaning\n"
                 "5,\"left, lung\",197,165,145,255,85756007,Tissue\n",
                 "5=left, lung#c5a591");
        addTable("BIDS", "index\tname\tabbreviation\tcolor\n1\tGrey matter\tGM\t#ff53bb\n2\tCSF\tn/a\tn/a\n",
                 "1=Grey matter#ff53bb|2=CSF");
        addTable("other order", "Atlas;;\nAcronym;Name;ID;RGB\nCA1;Field CA1;382;[0, 255, 0]\n;;\n",
                 "382=Field CA1#00ff00");
        addTable("row numbers", ",label,name\n0,10,Liver\n1,20,Spleen\n", "10=Liver|20=Spleen");
        addTable("header in a comment", "# name,id\nLiver,3\nSpleen,4\n", "3=Liver|4=Spleen");
        addTable("colour first", "color\tindex\tname\n#00ff00\t1\tLiver\n", "1=Liver#00ff00");
        addTable("ids as floats", "1.0,Liver\n2.000e+00,Spleen\n３,Kidney\n", "1=Liver|2=Spleen|3=Kidney");
        addTable("line break", "1,\"Left\nlung\"\n2,5\" tube\n3,6\" tube\n", "1=Left lung|2=5\" tube|3=6\" tube");
        addTable("coordinates", "1,Pole,-38.5,5,50\n2,Gyrus,41,8,52\n", "1=Pole|2=Gyrus");
        addTable("wide ids", "-1 Outside\n720575940621039145 A\n720575940621039146 B\n18446744073709551615 C\n",
                 "-1=Outside|720575940621039145=A|720575940621039146=B|18446744073709551615=C");

        addTable("prose", "Notes\nScanned on a\n3 Tesla magnet with\nthe usual coil. Then\n12 more scans\nwere made.",
                 "");
        addTable("matrix", "1 0 0 0\n0 1 0 0\n2 0 1e-5 nan\n", "");
        addTable("other table", "subject,sex,age\n1,M,30\n2,F,41\n", "");
        addTable("measurements", "label,voxels,mean\n1,30,2.5\n2,41,3\n", "");
        addTable("log", "12:30:01 started\n13:30:02 done\n", "");
        addTable("numbered list", "1. Open the scan\n2. Draw the mask\n", "");
        addTable("binary", QString("1 a\n2 b\n") + QChar::Null, "");
    }
    void theWholeTableDecidesTheColumns() {
        QFETCH(QString, text);
        QFETCH(QString, expected);
        QCOMPARE(listed(parseLabelTable(text)), expected);
    }

    void aTableIsFoundByTheVolumesName() {
        for (const char* name : {"atlas.v2.txt", "atlas.v2.nii.txt", "ATLAS.V2.CSV", "atlas.v2.nii.gz.tsv",
                                 "atlas.v2.label", "atlas.v2.ctbl", "atlas.v2.lut"}) {
            const Folder folder;
            folder.write(name, "1 Liver\n");
            QCOMPARE(listed(labelTableBeside(folder.path("atlas.v2.nii.gz"))), "1=Liver");
            QCOMPARE(listed(labelTableBeside(folder.path("atlas.v3.nii.gz"))), "");
        }
    }

    void notesOfTheSameNameDoNotHideTheTable() {
        const Folder folder;
        folder.write("organs.txt", "Drawn by hand.\n");
        folder.write("organs.csv", "1,Liver\n");
        QCOMPARE(listed(labelTableBeside(folder.path("organs.seg.nrrd"))), "1=Liver");
    }

    void freeSurfersTableServesOnlyItsSegmentations() {
        const Folder folder;
        folder.write("FreeSurferColorLUT.txt", "17 Left-Hippocampus 220 216 20 0\n");
        QCOMPARE(listed(labelTableBeside(folder.path("aparc.a2009s+aseg.mgz"))), "17=Left-Hippocampus#dcd814");
        QCOMPARE(listed(labelTableBeside(folder.path("T1.mgz"))), "");
    }

    void aBidsTableIsInheritedWithinItsDataset() {
        const Folder folder;
        QVERIFY(QDir().mkpath(folder.path("sub-1/anat")));
        folder.write("dseg.tsv", "index\tname\n1\tGeneral\n");
        folder.write("desc-aseg_dseg.tsv", "index\tname\n1\tSpecific\n");
        const QString path = folder.path("sub-1/anat/sub-1_desc-aseg_dseg.nii.gz");
        QCOMPARE(listed(labelTableBeside(path)), "");
        folder.write("dataset_description.json", "{}");
        QCOMPARE(listed(labelTableBeside(path)), "1=Specific");
        QCOMPARE(listed(labelTableBeside(folder.path("sub-1/anat/sub-1_dseg.nii.gz"))), "1=General");
    }
};

ADD_SUITE(label_table, runTests<LabelTableTest>);

} // namespace voxray::label_table_test

#include "label_table_test.moc"
