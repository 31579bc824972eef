<?xml version="1.0" encoding="UTF-8"?>
<component type="desktop-application">
  <id>org.voxray.Voxray</id>
  <name>Voxray</name>
  <summary>View CT, MR and microscope volumes</summary>
  <metadata_license>CC0-1.0</metadata_license>
  <project_license>MIT</project_license>
  <description>
    <p>
      Drop a scan on Voxray and see it at once, correctly placed and lit, with or without a GPU. It opens DICOM, NIfTI,
      NRRD, TIFF stacks, OME-Zarr and more, at any size.
    </p>
    <p>
      It has linked slices, cuts, measures and path-traced light, exports figures and movies, and reconstructs cone-beam
      CT scans. It is not a medical device.
    </p>
  </description>
  <launchable type="desktop-id">org.voxray.Voxray.desktop</launchable>
  <provides>
    <binary>voxray</binary>
  </provides>
  <content_rating type="oars-1.1"/>
</component>
