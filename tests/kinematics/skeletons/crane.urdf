<?xml version="1.0"?>
<!-- A loader crane. Its telescope and its knuckle each move two joints with one motor, and the
     hook's tilt follows a winch that is on another branch. -->
<robot name="crane">
  <link name="yard"/>
  <link name="column"/>
  <link name="drum"/>
  <link name="boom"/>
  <link name="knuckle"/>
  <link name="jib"/>
  <link name="sleeve"/>
  <link name="rod"/>
  <link name="swivel"/>
  <link name="cradle"/>
  <link name="rotator"/>
  <link name="hook"/>
  <joint name="slew" type="continuous">
    <parent link="yard"/><child link="column"/>
    <origin xyz="0.1 0 0.2"/><axis xyz="0 0 1"/>
    <limit lower="0" upper="0" velocity="2" effort="1"/>
  </joint>
  <joint name="winch" type="revolute">
    <parent link="column"/><child link="drum"/>
    <limit lower="-4" upper="4" velocity="6" effort="1"/>
  </joint>
  <joint name="lift" type="revolute">
    <parent link="column"/><child link="boom"/>
    <origin xyz="0 0.05 0.6" rpy="0 -0.3 0"/><axis xyz="0 1 0"/>
    <limit lower="-1" upper="0.6" velocity="2" effort="1"/>
  </joint>
  <joint name="fold" type="revolute">
    <parent link="boom"/><child link="knuckle"/>
    <origin xyz="0.7 0 0"/><axis xyz="0 1 0"/>
    <limit lower="0" upper="1.4" velocity="2" effort="1"/>
  </joint>
  <joint name="fold_on" type="revolute">
    <parent link="knuckle"/><child link="jib"/>
    <origin xyz="0.15 0 0"/><axis xyz="0 1 0"/>
    <limit lower="0" upper="1" velocity="1.5" effort="1"/>
    <mimic joint="fold" multiplier="0.75" offset="0.1"/>
  </joint>
  <joint name="extend" type="prismatic">
    <parent link="jib"/><child link="sleeve"/>
    <origin xyz="0.4 0 0"/>
    <limit lower="0" upper="0.35" velocity="0.5" effort="1"/>
  </joint>
  <joint name="extend_on" type="prismatic">
    <parent link="sleeve"/><child link="rod"/>
    <limit lower="0" upper="0.35" velocity="0.5" effort="1"/>
    <mimic joint="extend"/>
  </joint>
  <joint name="twist" type="revolute">
    <parent link="rod"/><child link="swivel"/>
    <origin xyz="0.1 0 0" rpy="0.2 0.1 -0.1"/>
    <limit lower="-2.5" upper="2.5" velocity="3" effort="1"/>
  </joint>
  <joint name="tilt" type="revolute">
    <parent link="swivel"/><child link="cradle"/>
    <origin xyz="0.05 0 0"/><axis xyz="0 0.8 0.6"/>
    <limit lower="-2" upper="2" velocity="3" effort="1"/>
    <mimic joint="winch" multiplier="-0.5"/>
  </joint>
  <joint name="spin" type="continuous">
    <parent link="cradle"/><child link="rotator"/>
    <origin xyz="0.08 0 0"/>
  </joint>
  <joint name="hook_mount" type="fixed">
    <parent link="rotator"/><child link="hook"/>
    <origin xyz="0.1 0 -0.03" rpy="0 1.5707963 0"/>
  </joint>
  <transmission name="slew_drive"><joint name="slew"/></transmission>
</robot>
