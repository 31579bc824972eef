#pragma once

#include <cstdint>

namespace voxray::dicom {

/// An attribute's group in the high half, and its element in the low. No patient's attribute is here, so none reaches a
/// volume.
enum class Tag : std::uint32_t {
    MediaStorageSopClassUid = 0x0002'0002,
    TransferSyntaxUid = 0x0002'0010,

    ImageType = 0x0008'0008,
    SopClassUid = 0x0008'0016,
    SopInstanceUid = 0x0008'0018,
    AcquisitionDate = 0x0008'0022,
    AcquisitionDateTime = 0x0008'002A,
    AcquisitionTime = 0x0008'0032,
    Modality = 0x0008'0060,
    CodeValue = 0x0008'0100,
    CodingSchemeDesignator = 0x0008'0102,
    CodeMeaning = 0x0008'0104,
    SeriesDescription = 0x0008'103E,
    ReferencedSeriesSequence = 0x0008'1115,
    ReferencedFrameNumber = 0x0008'1160,
    SourceImageSequence = 0x0008'2112,
    FrameType = 0x0008'9007,
    DerivationImageSequence = 0x0008'9124,
    ComplexImageComponent = 0x0008'9208,

    ScanningSequence = 0x0018'0020,
    SliceThickness = 0x0018'0050,
    RepetitionTime = 0x0018'0080,
    EchoTime = 0x0018'0081,
    InversionTime = 0x0018'0082,
    EchoNumbers = 0x0018'0086,
    SpacingBetweenSlices = 0x0018'0088,
    TriggerTime = 0x0018'1060,
    FrameTime = 0x0018'1063,
    FrameTimeVector = 0x0018'1065,
    ImagerPixelSpacing = 0x0018'1164,
    FlipAngle = 0x0018'1314,
    NominalScannedPixelSpacing = 0x0018'2010,
    SequenceOfUltrasoundRegions = 0x0018'6011,
    RegionLocationMaxX1 = 0x0018'601C,
    RegionLocationMaxY1 = 0x0018'601E,
    PhysicalUnitsXDirection = 0x0018'6024,
    PhysicalUnitsYDirection = 0x0018'6026,
    PhysicalDeltaX = 0x0018'602C,
    PhysicalDeltaY = 0x0018'602E,
    EchoPlanarPulseSequence = 0x0018'9018,
    FrameAcquisitionDateTime = 0x0018'9074,
    DiffusionGradientDirectionSequence = 0x0018'9076,
    InversionTimes = 0x0018'9079,
    EffectiveEchoTime = 0x0018'9082,
    DiffusionBValue = 0x0018'9087,
    DiffusionGradientOrientation = 0x0018'9089,
    MrTimingAndRelatedParametersSequence = 0x0018'9112,
    MrEchoSequence = 0x0018'9114,
    MrModifierSequence = 0x0018'9115,
    MrDiffusionSequence = 0x0018'9117,
    CardiacSynchronizationSequence = 0x0018'9118,
    MrImageFrameTypeSequence = 0x0018'9226,
    CtImageFrameTypeSequence = 0x0018'9329,
    PetFrameTypeSequence = 0x0018'9751,

    SeriesInstanceUid = 0x0020'000E,
    SeriesNumber = 0x0020'0011,
    AcquisitionNumber = 0x0020'0012,
    InstanceNumber = 0x0020'0013,
    ImagePositionPatient = 0x0020'0032,
    ImageOrientationPatient = 0x0020'0037,
    FrameOfReferenceUid = 0x0020'0052,
    TemporalPositionIdentifier = 0x0020'0100,
    TemporalResolution = 0x0020'0110,
    SliceLocation = 0x0020'1041,
    ImageComments = 0x0020'4000,
    FrameContentSequence = 0x0020'9111,
    PlanePositionSequence = 0x0020'9113,
    PlaneOrientationSequence = 0x0020'9116,
    TemporalPositionIndex = 0x0020'9128,
    NominalCardiacTriggerDelayTime = 0x0020'9153,
    FrameAcquisitionNumber = 0x0020'9156,
    DimensionIndexValues = 0x0020'9157,
    ConcatenationUid = 0x0020'9161,
    ImagePositionVolume = 0x0020'9301,
    TemporalPositionTimeOffset = 0x0020'930D,
    PlanePositionVolumeSequence = 0x0020'930E,
    TemporalPositionSequence = 0x0020'9310,

    SamplesPerPixel = 0x0028'0002,
    PhotometricInterpretation = 0x0028'0004,
    PlanarConfiguration = 0x0028'0006,
    NumberOfFrames = 0x0028'0008,
    Rows = 0x0028'0010,
    Columns = 0x0028'0011,
    PixelSpacing = 0x0028'0030,
    PixelAspectRatio = 0x0028'0034,
    BitsAllocated = 0x0028'0100,
    BitsStored = 0x0028'0101,
    HighBit = 0x0028'0102,
    PixelRepresentation = 0x0028'0103,
    PixelPaddingValue = 0x0028'0120,
    PixelPaddingRangeLimit = 0x0028'0121,
    FloatPixelPaddingValue = 0x0028'0122,
    DoubleFloatPixelPaddingValue = 0x0028'0123,
    FloatPixelPaddingRangeLimit = 0x0028'0124,
    DoubleFloatPixelPaddingRangeLimit = 0x0028'0125,
    WindowCenter = 0x0028'1050,
    WindowWidth = 0x0028'1051,
    RescaleIntercept = 0x0028'1052,
    RescaleSlope = 0x0028'1053,
    RescaleType = 0x0028'1054,
    RedPaletteDescriptor = 0x0028'1101, ///< green and blue follow
    RedPaletteData = 0x0028'1201,       ///< likewise
    ModalityLutSequence = 0x0028'3000,
    LutDescriptor = 0x0028'3002,
    ModalityLutType = 0x0028'3004,
    LutData = 0x0028'3006,
    VoiLutSequence = 0x0028'3010,
    PixelMeasuresSequence = 0x0028'9110,
    FrameVoiLutSequence = 0x0028'9132,
    PixelValueTransformationSequence = 0x0028'9145,

    MeasurementUnitsCodeSequence = 0x0040'08EA,
    ParametricMapFrameTypeSequence = 0x0040'9092,
    RealWorldValueMappingSequence = 0x0040'9096,
    RealWorldValueLastValueMapped = 0x0040'9211,
    RealWorldValueLutData = 0x0040'9212,
    DoubleFloatRealWorldValueLastValueMapped = 0x0040'9213,
    DoubleFloatRealWorldValueFirstValueMapped = 0x0040'9214,
    RealWorldValueFirstValueMapped = 0x0040'9216,
    RealWorldValueIntercept = 0x0040'9224,
    RealWorldValueSlope = 0x0040'9225,

    TotalPixelMatrixColumns = 0x0048'0006,

    DetectorInformationSequence = 0x0054'0022,
    SliceVector = 0x0054'0080,
    Units = 0x0054'1001,
    FrameReferenceTime = 0x0054'1300,
    ImageIndex = 0x0054'1330,

    SegmentationType = 0x0062'0001,
    SegmentSequence = 0x0062'0002,
    SegmentNumber = 0x0062'0004,
    SegmentLabel = 0x0062'0005,
    SegmentIdentificationSequence = 0x0062'000A,
    ReferencedSegmentNumber = 0x0062'000B,
    RecommendedDisplayCielabValue = 0x0062'000D,
    MaximumFractionalValue = 0x0062'000E,
    SegmentedPropertyTypeCodeSequence = 0x0062'000F,

    PresentationLutShape = 0x2050'0020,

    ImagePlanePixelSpacing = 0x3002'0011,

    DoseUnits = 0x3004'0002,
    GridFrameOffsetVector = 0x3004'000C,
    DoseGridScaling = 0x3004'000E,

    ReferencedFrameOfReferenceSequence = 0x3006'0010,
    RtReferencedStudySequence = 0x3006'0012,
    RtReferencedSeriesSequence = 0x3006'0014,
    StructureSetRoiSequence = 0x3006'0020,
    RoiNumber = 0x3006'0022,
    ReferencedFrameOfReferenceUid = 0x3006'0024,
    RoiName = 0x3006'0026,
    RoiDisplayColor = 0x3006'002A,
    RoiContourSequence = 0x3006'0039,
    ContourSequence = 0x3006'0040,
    ContourGeometricType = 0x3006'0042,
    NumberOfContourPoints = 0x3006'0046,
    ContourData = 0x3006'0050,
    ReferencedRoiNumber = 0x3006'0084,

    SharedFunctionalGroupsSequence = 0x5200'9229,
    PerFrameFunctionalGroupsSequence = 0x5200'9230,

    FloatPixelData = 0x7FE0'0008,
    DoubleFloatPixelData = 0x7FE0'0009,
    PixelData = 0x7FE0'0010,
};

constexpr Tag operator+(Tag tag, int elements) {
    return Tag{static_cast<std::uint32_t>(tag) + elements};
}

/// A vendor's own attribute. Its creator claims a block of 256 elements, which need not be the usual one.
struct PrivateTag {
    std::uint32_t usual;
    const char* creator;
    const char* type; ///< the value representation, for files that do not spell it out
};

namespace ge {
inline constexpr PrivateTag sequenceName{0x0019'109C, "GEMS_ACQU_01", "LO"};
inline constexpr PrivateTag internalSequenceName{0x0019'109E, "GEMS_ACQU_01", "LO"};
inline constexpr PrivateTag rawDataRunNumber{0x0019'10A2, "GEMS_ACQU_01", "SL"};
inline constexpr PrivateTag gradientX{0x0019'10BB, "GEMS_ACQU_01", "DS"};
inline constexpr PrivateTag gradientY{0x0019'10BC, "GEMS_ACQU_01", "DS"};
inline constexpr PrivateTag gradientZ{0x0019'10BD, "GEMS_ACQU_01", "DS"};
inline constexpr PrivateTag component{0x0043'102F, "GEMS_PARM_01", "SS"}; ///< magnitude, phase, real, imaginary
inline constexpr PrivateTag bValue{0x0043'1039, "GEMS_PARM_01", "IS"};
} // namespace ge

namespace philips {
inline constexpr PrivateTag bValue{0x2001'1003, "Philips Imaging DD 001", "FL"};
inline constexpr PrivateTag phaseNumber{0x2001'1008, "Philips Imaging DD 001", "IS"};
inline constexpr PrivateTag dynamicBeginTime{0x2005'10A0, "Philips MR Imaging DD 001", "FL"};
inline constexpr PrivateTag gradientX{0x2005'10B0, "Philips MR Imaging DD 001", "FL"};
inline constexpr PrivateTag gradientY{0x2005'10B1, "Philips MR Imaging DD 001", "FL"};
inline constexpr PrivateTag gradientZ{0x2005'10B2, "Philips MR Imaging DD 001", "FL"};
inline constexpr PrivateTag frameSequence{0x2005'140F, "Philips MR Imaging DD 005", "SQ"};
inline constexpr PrivateTag bValueNumber{0x2005'1412, "Philips MR Imaging DD 005", "IS"};
inline constexpr PrivateTag gradientNumber{0x2005'1413, "Philips MR Imaging DD 005", "IS"};
inline constexpr PrivateTag labelType{0x2005'1429, "Philips MR Imaging DD 005", "CS"};
inline constexpr PrivateTag diffusionOrder{0x2005'1596, "Philips MR Imaging DD 006", "IS"};
} // namespace philips

namespace siemens {
inline constexpr PrivateTag bValue{0x0019'100C, "SIEMENS MR HEADER", "IS"};
inline constexpr PrivateTag gradient{0x0019'100E, "SIEMENS MR HEADER", "FD"};
inline constexpr PrivateTag imageType{0x0021'1175, "SIEMENS MR SDI 02", "CS"};
inline constexpr PrivateTag frameSequence{0x0021'11FE, "SIEMENS MR SDI 02", "SQ"};
inline constexpr PrivateTag csaImageHeader{0x0029'1010, "SIEMENS CSA HEADER", "OB"};
} // namespace siemens

/// United Imaging.
namespace uih {
inline constexpr PrivateTag bValue{0x0065'100A, "Image Private Header", "FD"};
inline constexpr PrivateTag gradient{0x0065'1037, "Image Private Header", "FD"};
inline constexpr PrivateTag tileSequence{0x0065'1051, "Image Private Header", "SQ"};
} // namespace uih

inline constexpr PrivateTag privateTags[] = {ge::sequenceName,
                                             ge::internalSequenceName,
                                             ge::rawDataRunNumber,
                                             ge::gradientX,
                                             ge::gradientY,
                                             ge::gradientZ,
                                             ge::component,
                                             ge::bValue,
                                             philips::bValue,
                                             philips::phaseNumber,
                                             philips::dynamicBeginTime,
                                             philips::gradientX,
                                             philips::gradientY,
                                             philips::gradientZ,
                                             philips::frameSequence,
                                             philips::bValueNumber,
                                             philips::gradientNumber,
                                             philips::labelType,
                                             philips::diffusionOrder,
                                             siemens::bValue,
                                             siemens::gradient,
                                             siemens::imageType,
                                             siemens::frameSequence,
                                             siemens::csaImageHeader,
                                             uih::bValue,
                                             uih::gradient,
                                             uih::tileSequence};

} // namespace voxray::dicom
